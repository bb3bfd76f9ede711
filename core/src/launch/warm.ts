declare const whenWarm: (() => void) | undefined;

/** Says that the program has started, and so has compiled what its next start will need. */
export function warm(): void {
  if (typeof whenWarm === "function") whenWarm();
}
