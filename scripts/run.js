import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("..", import.meta.url));

/** Runs a step of the set-up and tells whether it worked. It prints on stderr, so stdout stays the caller's. */
export function run(program, args, { cwd = checkout, env = {} } = {}) {
  const { status, error } = spawnSync(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", 2, 2] });
  if (error) console.error(`${program} could not be started: ${error.message}`);
  return status === 0;
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}
