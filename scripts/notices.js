import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  const terms =
    texts.join("\n\n") || `By ${author?.name ?? author ?? "its authors"}: https://spdx.org/licenses/${license}`;
  return `==== ${name} ${version} (${license}) ====\n\n${terms}\n`;
}

/** An esbuild plugin that writes the name, version and licence of each package that is compiled in. */
export const notices = (file) => ({
  name: "notices",
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      if (!metafile) return;
      const folders = new Set(Object.keys(metafile.inputs).flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, [...folders].sort().map(noticeOf).join("\n"));
    });
  },
});
