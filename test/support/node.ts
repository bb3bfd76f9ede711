import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { connect } from "./client.ts";
import { database, databaseOf } from "./database.ts";
import { makeProject } from "./project.ts";
import { spawnMillrace } from "./runtime.ts";

/**
 * Starts the built product on a free loopback port, in `folder` or in a new project made of `files`.
 * Where the tests run on PostgreSQL, each folder has a database of its own. It is killed by `cleanUp`: by default, when the test ends.
 */
export async function startNode({ files = {}, cleanUp = onTestFinished, folder = "", args = [], ...options } = {}) {
  folder ||= makeProject(files, cleanUp);
  const databaseUrl = database === "postgres" ? await databaseOf(folder) : undefined;
  const env = { ...(databaseUrl && { MILLRACE_DATABASE: databaseUrl }), ...options.env };
  const { child, printed, ended } = spawnMillrace(["start", folder, "--port", "0", ...args], { ...options, env });
  const stop = (signal = "SIGTERM") => {
    child.kill(signal);
    return ended;
  };
  cleanUp(async () => void (await stop("SIGKILL")));

  const url = await new Promise<string>((resolve, reject) => {
    child.stderr.on("data", () => {
      const ready = /ready at (\S+)\n/.exec(printed.stderr);
      if (ready) resolve(ready[1]);
    });
    ended.then(({ code, stdout, stderr }) => reject(new Error(`the node ended with ${code}:\n${stderr}${stdout}`)));
  });
  const token = options.env?.MILLRACE_TOKEN ?? readFileSync(join(folder, "data/admin-token"), "utf8").trim();
  return { url, token, folder, databaseUrl, pid: child.pid, printed, ended, stop, ...connect(url, token) };
}

/** One node for all the tests of a file: `const node = await shareNode(afterAll, {files})`. */
export function shareNode(afterAll, options = {}) {
  const tasks = [];
  afterAll(async () => {
    for (const task of tasks.reverse()) await task();
  });
  return startNode({ ...options, cleanUp: (task) => tasks.push(task) });
}
