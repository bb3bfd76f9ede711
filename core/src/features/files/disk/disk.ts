import { fileURLToPath } from "node:url";
import type { Logger } from "pino";
import type { Piscina } from "piscina";
import type * as tasks from "./tasks.ts";

type Tasks = typeof tasks;

/** Each rule has one task under way at most, and one whose share hangs keeps its thread until it is given up. */
const MOST_THREADS = 8;
const IDLE_FOR = 15_000;
/** A disk that does not manage this is taken to hang. */
const SLOWEST = { begin: 120_000, bytesInAMillisecond: 200 };

export class DiskTimeout extends Error {}

/** The threads that look at the rules' folders. None runs until a rule needs one. */
export class Disk {
  readonly #closing = new AbortController();
  readonly #log: Logger;
  #pool: Promise<Piscina> | undefined;

  constructor(log: Logger) {
    this.#log = log;
  }

  get closed(): boolean {
    return this.#closing.signal.aborted;
  }

  /** `bytes` is how much the task may have to read or write. */
  async run<Name extends keyof Tasks>(
    name: Name,
    order: Parameters<Tasks[Name]>[0],
    { bytes = 0, signal }: { bytes?: number; signal?: AbortSignal } = {},
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    this.#closing.signal.throwIfAborted();
    this.#pool ??= import("piscina").then(({ Piscina }) =>
      new Piscina({
        filename: fileURLToPath(new URL("./files-thread.cjs", import.meta.url)),
        name: "scan",
        minThreads: 0,
        maxThreads: MOST_THREADS,
        idleTimeout: IDLE_FOR,
        atomics: "disabled",
        recordTiming: false,
        // Without a listener, the error of a thread that has no task would end the node.
      }).on("error", (err) => this.#log.error({ err }, "a thread that looks at files failed")),
    );
    const limit = Math.min(SLOWEST.begin + Math.ceil(bytes / SLOWEST.bytesInAMillisecond), 2 ** 31 - 1);
    const ending = new AbortController();
    const timer = setTimeout(
      () => ending.abort(new DiskTimeout(`the disk did not answer within ${Math.round(limit / 1000)} s`)),
      limit,
    );
    const causes = signal ? [this.#closing.signal, signal] : [this.#closing.signal];
    // `AbortSignal.any` would leave a trace of every task on the signal that lasts as long as the node.
    const end = (): void => ending.abort();
    for (const cause of causes) cause.addEventListener("abort", end);
    try {
      return await (await this.#pool).run(order, { name, signal: ending.signal });
    } catch (error) {
      throw ending.signal.reason instanceof DiskTimeout ? ending.signal.reason : error;
    } finally {
      clearTimeout(timer);
      for (const cause of causes) cause.removeEventListener("abort", end);
    }
  }

  /** It does not wait for a thread, which may hang. */
  close(): void {
    this.#closing.abort();
    void this.#pool?.then((pool) => pool.destroy());
  }
}
