/** A fixed amount of work. One that ran until a time on the clock would shrink whenever its thread lost the core. */
export default function compute({ rounds }) {
  let state = 1;
  for (let round = 0; round < rounds; round++) state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) ^ round;
  return state;
}

/** How many rounds take so long on this machine, at best. */
export function roundsFor(milliseconds) {
  const rounds = 200_000;
  const times = Array.from({ length: 200 }, () => {
    const began = performance.now();
    compute({ rounds });
    return performance.now() - began;
  });
  return Math.round((rounds * milliseconds) / Math.min(...times));
}
