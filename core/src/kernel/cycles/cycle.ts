import type { HeldJob, Result } from "../runners/held-job.ts";

const LONGEST_TEXT = 500;
/** What a service says when its work is over, and only its exit is left. */
const DONE = "::done";

export const textOfProgress = (json: string): string =>
  (json.startsWith('"') ? (JSON.parse(json) as string) : json).slice(0, LONGEST_TEXT);

/** Where a cycle runs: in the node, or in a thread. */
export interface Host {
  abort(reason: string): void;
  /** Ends it with this result, whatever it is doing. */
  force(result: Result): void;
}

/** A running job of a service. It has no time limit. Its instants are by the monotonic clock. */
export class Cycle {
  readonly job: HeldJob;
  /** Its work has no end of its own, so to return when asked is to succeed. */
  readonly endless: boolean;
  host: Host | undefined;
  pid: number | null = null;
  thread: number | null = null;
  /** It leads a process group, which ends with the cycle. */
  program: number | undefined;
  text: string | null = null;
  heardAt: number | undefined;
  doneAt: number | undefined;
  asked: { at: number; reason: string } | undefined;
  forcedAt: number | undefined;
  /** Since its log was last cut back. */
  newLines = 0;
  #givesProgress = false;

  constructor(job: HeldJob, endless: boolean) {
    this.job = job;
    this.endless = endless;
  }

  /** The log is the status text only of a cycle that gives no progress. */
  heard(text: string, as: "progress" | "log"): void {
    this.heardAt = performance.now();
    if (text === DONE) this.saidDone();
    else if (as === "progress" || !this.#givesProgress) this.text = text.slice(0, LONGEST_TEXT);
    this.#givesProgress ||= as === "progress";
  }

  saidDone(): void {
    this.doneAt ??= performance.now();
  }

  ask(reason: string): void {
    if (this.asked) return;
    this.asked = { at: performance.now(), reason };
    this.host?.abort(reason);
  }

  force(result: Result): void {
    if (this.forcedAt !== undefined) return;
    this.forcedAt = performance.now();
    this.host?.force(result);
  }

  /**
   * What is recorded of a cycle that ended so. One that returns when asked may have left work undone, and runs again;
   * but not at the price of what it has added, since it may have saved its position past that.
   */
  resultOf(result: Result): Result {
    const complete = this.endless || this.doneAt !== undefined;
    const stands = result.kind === "succeeded" && (complete || result.children.length > 0 || result.effects);
    if (!this.asked || stands) return result;
    return { kind: "interrupted", error: { message: this.asked.reason } };
  }

  endProgram(): void {
    try {
      if (this.program !== undefined) process.kill(-this.program, "SIGKILL");
    } catch (error) {
      if (!["ESRCH", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    }
  }
}
