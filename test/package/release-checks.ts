import { readFileSync } from "node:fs";
import { checkPackage, createPackageFromTarballData } from "@arethetypeswrong/core";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { expect, test } from "vitest";

/** Both are ES modules, found by `exports`. */
const isOfOlderResolution = ({ resolutionKind }) => resolutionKind === "node10" || resolutionKind === "node16-cjs";

const CONTENTS = {
  millrace: [
    /^(package\.json|README\.md|CHANGELOG\.md|LICENSE)$/,
    /^(bin\/(millrace\.js|package\.json)|types\/index\.d\.ts|core\/library\.js)$/,
    /^core\/dist\/([\w.-]+\.cjs|bundled-plugins\.json|THIRD-PARTY-NOTICES\.txt)$/,
    /^sdk\/(README\.md|LICENSE|dist\/[\w-]+\.(js|d\.ts))$/,
    /^web\/dist\/(index\.html|licenses\.md|assets\/[\w.-]+\.(js|css|svg))$/,
  ],
  sdk: [/^(package\.json|README\.md|LICENSE|dist\/[\w-]+\.(js|d\.ts))$/],
};

/** `packed` has, by the time that these run, what `npm pack` made of each package: its `tarball` and `files`. */
export function releaseChecks(packed) {
  const names = Object.keys(CONTENTS);
  const bytesOf = (name) => new Uint8Array(readFileSync(packed[name].tarball));

  test.each(names)("publint finds no fault in %s", async (name) => {
    const { messages, pkg } = await publint({ pack: { tarball: bytesOf(name).buffer }, level: "warning" });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
  });

  test.each(names)("the types of %s resolve, and agree with its code", async (name) => {
    const { types, problems } = await checkPackage(createPackageFromTarballData(bytesOf(name)));
    expect(types).toEqual({ kind: "included" });
    expect(problems.filter((problem) => !isOfOlderResolution(problem))).toEqual([]);
  });

  test.each(names)("%s holds no source, test, cache or data", (name) => {
    expect(packed[name].files.filter((file) => !CONTENTS[name].some((kind) => kind.test(file)))).toEqual([]);
  });
}
