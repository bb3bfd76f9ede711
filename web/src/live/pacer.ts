const LONGEST_REST = 10_000;
/** A slow answer means a busy node, which is then asked less often. */
const REST_PER_WORK = 10;

export interface Pacer {
  /** Runs the work now if it is rested, and otherwise once after its rest, however often this is called. */
  request(): void;
  /** Skips the rest: a person is waiting for the result. */
  hurry(): void;
  stop(): void;
}

/** Keeps the cost of `work`, which must not reject, apart from the rate of the events that ask for it. */
export function createPacer(work: () => Promise<void>, shortestRest = 1000): Pacer {
  let phase: "idle" | "working" | "resting" | "stopped" = "idle";
  let wanted: "no" | "after-rest" | "at-once" = "no";
  let timer: ReturnType<typeof setTimeout> | undefined;

  function start(): void {
    const began = performance.now();
    clearTimeout(timer);
    phase = "working";
    wanted = "no";
    work().then(() => rest(performance.now() - began));
  }

  function rest(worked: number): void {
    if (phase === "stopped") return;
    phase = "resting";
    if (wanted === "at-once") start();
    else timer = setTimeout(wake, Math.min(Math.max(shortestRest, worked * REST_PER_WORK), LONGEST_REST));
  }

  function wake(): void {
    if (wanted === "no") phase = "idle";
    else start();
  }

  return {
    request() {
      if (phase === "idle") start();
      else if (wanted === "no") wanted = "after-rest";
    },
    hurry() {
      if (phase === "idle" || phase === "resting") start();
      else wanted = "at-once";
    },
    stop() {
      phase = "stopped";
      clearTimeout(timer);
    },
  };
}
