import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { owner, startDaemon } from "../protocols/servers/daemon.ts";
import { freePort } from "../support/postgres-server.js";
import { makeProject } from "../support/project.ts";
import { checkout } from "../support/runtime.ts";

export function edit(file, from, to) {
  const text = readFileSync(file, "utf8");
  if (text.replace(from, to) === text) throw new Error(`${file} has no ${from}`);
  writeFileSync(file, text.replace(from, to));
}

/** The files of examples/ that git does not ignore, with a free port, or the one in `given`, for each that they name. */
export async function copyExamples(given = {}) {
  const ports = { ...given };
  for (const port of [7411, 7412, 7422, 7480]) ports[port] = await freePort();
  const [source, root] = [join(checkout, "examples"), makeProject()];
  const listed = execFileSync("git", ["ls-files", "-co", "--exclude-standard"], { cwd: source, encoding: "utf8" });
  for (const file of listed.split("\n").filter((name) => /^(?!bin\/).+\//.test(name))) {
    cpSync(join(source, file), join(root, file));
    if (statSync(join(root, file)).size === 0) continue;
    const text = readFileSync(join(root, file), "utf8");
    writeFileSync(
      join(root, file),
      text.replace(/\b\d{4}\b/g, (number) => ports[number] ?? number),
    );
  }
  return { root, ports };
}

/** Runs `partner.sh`, under an account that is not root, and tells the profile what the README says to. */
export async function startPartner({ root, ports }) {
  const folder = join(root, "orders");
  if (owner.uid) execFileSync("chmod", ["a+x", root]);
  const partner = await startDaemon("sh", ["-c", "exec ./partner.sh >&2"], { folder, port: ports[7422] });
  onTestFinished(partner.kill);
  const profile = join(folder, "definitions/orders.yaml");
  for (const field of [/user: .*/, /hostKey: .*/]) edit(profile, field, field.exec(partner.log())[0]);
}
