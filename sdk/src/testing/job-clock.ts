import { owner } from "../executor/owner.ts";

const clocks = new WeakMap<object, () => number>();
let running = 0;
let restore = (): void => {};

/** Makes `Date` tell this job the time of `now`, and all other code the real one. The answer ends that. */
export function lendClock(job: object, now: () => number): () => void {
  clocks.set(job, now);
  if (running++ === 0) restore = replaceDate();
  return () => {
    if (clocks.delete(job) && --running === 0) restore();
  };
}

function replaceDate(): () => void {
  const real = globalThis.Date;
  const now = (): number => clocks.get(owner.getStore() ?? real)?.() ?? real.now();
  const lent = new Proxy(real, {
    construct: (target, given, made) => Reflect.construct(target, given.length === 0 ? [now()] : given, made),
    get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
  });
  globalThis.Date = lent;
  return () => {
    // A test's own fake timers may have come since.
    if (globalThis.Date === lent) globalThis.Date = real;
  };
}
