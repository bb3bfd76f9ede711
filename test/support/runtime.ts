import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));

/** `node` or `deno`: what runs the product. Each project in vitest.config.ts sets it. */
export const runtime = process.env.TEST_RUNTIME ?? "node";

export function denoProgram() {
  const name = `@deno/${process.platform}-${process.arch}${process.platform === "linux" ? "-glibc" : ""}`;
  return join(dirname(createRequire(import.meta.url).resolve(`${name}/package.json`)), "deno");
}

/** Starts the built `millrace` command, and gathers what it prints. `through` is a command that runs it. */
export function spawnMillrace(
  args,
  { cwd = undefined, env = {}, on = runtime, through = [], bin = join(checkout, "bin/millrace.js") } = {},
) {
  const [program, ...flags] = [...through, ...(on === "deno" ? [denoProgram(), "run", "-A"] : [process.execPath])];
  // Where a machine names extra authorities, each process would read them all, and no test leaves loopback.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(MILLRACE_|NODE_EXTRA_CA_CERTS$|DENO_CERT$)/.test(name),
  );
  const child = spawn(program, [...flags, bin, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", ...env },
  });
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      printed[stream] += text;
    });
  }
  const ended = once(child, "close").then(([code]) => ({ code, ...printed }));
  return { child, printed, ended };
}

/** Runs `millrace` to its end: `{code, stdout, stderr}`. */
export function millrace(args, { stdin = "", ...options } = {}) {
  const { child, ended } = spawnMillrace(args, options);
  child.stdin.end(stdin);
  return ended;
}
