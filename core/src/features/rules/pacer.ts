import { setImmediate } from "node:timers/promises";

const LONGEST_STRETCH = 20;

/** For long work on the node's event loop: awaited at each step, it lets other work in every few milliseconds. */
export function pacer(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < LONGEST_STRETCH) return undefined;
    return setImmediate().then(() => {
      since = performance.now();
    });
  };
}
