import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { eventually } from "../../support/client.ts";
import { checkout, denoProgram, runtime } from "../../support/runtime.ts";

/** Runs `millrace` on a terminal that util-linux's `script` makes, and types each answer once its question shows. */
export async function onTerminal(args, cwd, answers) {
  const program = runtime === "deno" ? [denoProgram(), "run", "-A"] : [process.execPath];
  const command = [...program, join(checkout, "bin/millrace.js"), ...args].map((word) => `'${word}'`).join(" ");
  const child = spawn("script", ["-qec", command, "/dev/null"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  const closed = once(child, "close");
  let screen = "";
  child.stdout.on("data", (text) => {
    screen += text;
  });
  for (const [question, answer] of answers) {
    await eventually(() => expect(screen).toContain(question));
    child.stdin.write(`${answer}\r`);
  }
  return { code: (await closed)[0], screen };
}
