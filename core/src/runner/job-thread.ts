import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { Piscina } from "piscina";
import { endPrograms, freezePrograms } from "./end-programs.ts";
import type { FromRunner, ToThread } from "./messages.ts";
import { SharedPipe } from "./shared-pipe.ts";
import { ON_DENO, type OverPort, type Signal, type ThreadTask } from "./thread-link.ts";

/** How long a thread gets to end before it counts as stuck: one with a job, and one that may only be short of CPU. */
const STUCK_AFTER = { busy: 400, idle: 5000 };

type Send = (message: FromRunner, sent?: () => void) => void;

/** The runner's end of one thread of the pool. */
export class JobThread {
  readonly #id: number;
  readonly #send: Send;
  readonly #onGone: () => void;
  readonly #pipe = new SharedPipe();
  readonly #port: MessagePort;
  readonly #abort = new AbortController();
  #programs = new Set<number>();
  #watchingExit = false;
  #stuckTimer: NodeJS.Timeout | undefined;
  #gone = false;

  constructor(pool: Piscina, id: number, task: Omit<ThreadTask, "port" | "memory">, send: Send, onGone: () => void) {
    this.#id = id;
    this.#send = send;
    this.#onGone = onGone;
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    this.#pipe.addBusy(1);

    port1.on("message", (signal: Signal) => {
      if (signal === "read") this.forward();
      else if (signal === "halted") this.#endWorker();
      else if ("threadId" in signal) this.#watchExit(pool, signal.threadId);
      else this.#programs[signal.running ? "add" : "delete"](signal.program);
    });
    // A task that can be aborted has its thread to itself.
    pool
      .run(
        { ...task, port: port2, memory: this.#pipe.memory },
        { transferList: [port2 as never], signal: this.#abort.signal },
      )
      .catch((error: NodeJS.ErrnoException) => {
        if (this.#abort.signal.aborted) return;
        const { maxMemoryMb } = task.settings;
        const outOfMemory = error.code === "ERR_WORKER_OUT_OF_MEMORY";
        this.#ended(
          outOfMemory
            ? `ran out of memory: a thread's heap may take ${maxMemoryMb / 2} MB`
            : `ended its thread: ${error.message}`,
        );
      });
  }

  get busy(): boolean {
    return this.#pipe.addBusy(0) > 0;
  }

  tell(message: ToThread): void {
    if (message.type === "run") this.#pipe.addBusy(1);
    const series =
      message.type === "run" && !message.batch.together
        ? this.#pipe.issueTickets(message.batch.jobs.length - 1)
        : undefined;
    this.#port.postMessage({ ...message, series } satisfies OverPort);
  }

  forward(): void {
    const lines = this.#pipe.readLines();
    if (lines) this.#send({ type: "said", thread: this.#id, lines }, this.#pipe.receipt());
  }

  takeBack(): void {
    const count = this.#pipe.withdrawTickets();
    if (count > 0) this.#send({ type: "taken-back", thread: this.#id, count });
  }

  end(): void {
    if (this.#stuckTimer) return;
    const patience = this.busy && this.#watchingExit ? STUCK_AFTER.busy : STUCK_AFTER.idle;
    this.#stuckTimer = setTimeout(() => this.#send({ type: "thread-stuck", thread: this.#id }), patience);
    this.#pipe.withdrawTickets();
    if (this.#watchingExit) this.#terminate();
  }

  #terminate(): void {
    // Deno reports a terminated thread as ended while it goes on looping, so there the thread must first answer.
    if (ON_DENO) this.#port.postMessage({ type: "halt" } satisfies OverPort);
    else this.#endWorker();
  }

  #endWorker(): void {
    // Deno kills a thread's own programs with it, after which theirs could no longer be found.
    this.#programs = freezePrograms(this.#programs);
    this.#abort.abort();
  }

  /** Piscina rejects an aborted task at once; only the worker's own event says that its code has stopped. */
  #watchExit(pool: Piscina, threadId: number): void {
    this.#watchingExit = true;
    const worker = pool.threads.find((thread) => thread.threadId === threadId);
    worker?.once("exit", () => this.#abort.signal.aborted && this.#ended());
    if (this.#stuckTimer) this.#terminate();
  }

  #ended(error?: string): void {
    if (this.#gone) return;
    this.#gone = true;
    clearTimeout(this.#stuckTimer);
    this.forward();
    this.#port.close();
    endPrograms(this.#programs);
    this.#send({ type: "thread-ended", thread: this.#id, error });
    this.#onGone();
  }
}
