import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { eventually } from "../support/client.ts";
import { checkout } from "../support/runtime.ts";

/**
 * Types the commands of a folder's README into a shell, one for each call, in their order. Each call names how its
 * command begins. A test fails if it leaves one out.
 */
export function walk(folder, more = {}) {
  const readme = readFileSync(join(folder, "README.md"), "utf8");
  const commands = [...readme.matchAll(/^```sh\n(.*?)\n```/gms)].flatMap(([, block]) => block.split("\n"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("MILLRACE_"));
  const PATH = [join(checkout, "examples/bin"), dirname(process.execPath), process.env.PATH].join(":");
  const env = { ...Object.fromEntries(inherited), PATH, MILLRACE_PORT: "0", ...more };
  const exports = [];

  function next(beginning) {
    expect(commands[0]?.slice(0, beginning.length)).toBe(beginning);
    return commands.shift();
  }

  function launch(command) {
    const child = spawn("sh", ["-c", [...exports, command].join("\n")], { cwd: folder, env, stdio: "pipe" });
    child.stdin.end();
    const job = { child, printed: "", ended: once(child, "close") };
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        job.printed += text;
      });
    }
    return job;
  }

  async function run(command) {
    const job = launch(command);
    const [code] = await job.ended;
    if (code !== 0) throw new Error(`${command} ended with ${code}:\n${job.printed}`);
    return job.printed;
  }

  return {
    /** What the command printed. It must succeed. */
    type: (beginning) => run(next(beginning)),
    /** Types it again, as a person would, until what it prints passes the check. */
    repeat(beginning, check) {
      const command = next(beginning);
      return eventually(async () => check(await run(command)));
    },
    export: () => void exports.push(next("export ")),
    /** Starts a node in the background, and waits until it is ready. */
    async start() {
      const job = launch(`exec ${next("millrace start").replace(/ &$/, "")}`);
      onTestFinished(async () => {
        job.child.kill("SIGKILL");
        await job.ended;
      });
      const early = job.ended.then(() => Promise.reject(new Error(`the node ended:\n${job.printed}`)));
      await Promise.race([eventually(() => expect(job.printed).toContain("Millrace is ready")), early]);
      return job;
    },
    /** Passes over a command that the test has carried out in its own way. */
    skip: (beginning) => void next(beginning),
    /** Types the last command, which stops the node. */
    async end(node) {
      await run(next("kill "));
      expect([await node.ended, commands]).toEqual([[0, null], []]);
    },
  };
}
