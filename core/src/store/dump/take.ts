import { fork } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

/**
 * The bytes of a dump, made as fast as they are read. The work is done by a process, which takes nothing from the
 * node's event loop or its writer, gives its memory back, and, unlike a thread, can be ended inside a libSQL call.
 */
export async function* takeDump(database: string, stop: AbortSignal): AsyncGenerator<Uint8Array> {
  stop.throwIfAborted();
  const child = fork(fileURLToPath(new URL("./dump-process.cjs", import.meta.url)), [], {
    // Other users of the machine could read a password among the arguments.
    env: { ...process.env, MILLRACE_DATABASE: database },
    execArgv: [],
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  const kill = (): void => {
    child.kill("SIGKILL");
    child.stdout?.destroy();
  };
  stop.addEventListener("abort", kill);
  const failure = Promise.all([once(child, "exit"), text(child.stderr as Readable)]).then(
    ([[code, signal], said]) => (code === 0 ? undefined : said || `its process ended with ${signal ?? code}`),
    (error: Error) => error.message,
  );
  try {
    yield* child.stdout as Readable;
    const cause = await failure;
    if (cause !== undefined) throw new Error(cause);
  } finally {
    stop.removeEventListener("abort", kill);
    kill();
  }
}
