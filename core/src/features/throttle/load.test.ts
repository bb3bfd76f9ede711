import fc from "fast-check";
import { expect, test } from "vitest";
import { averageLoad, nextPressure, trimmed } from "./load.ts";
import { DEFAULTS } from "./settings.ts";

/** Whether it is on after each second of these loads, on two cores. */
function states(percents, settings = DEFAULTS) {
  let samples = [{ at: 0, cpu: 0 }];
  let pressure = { high: false };
  return percents.map((percent, second) => {
    const at = (second + 1) * 1000;
    samples = trimmed([...samples, { at, cpu: samples.at(-1).cpu + percent * 20 }], settings.duration);
    pressure = nextPressure(pressure, averageLoad(samples, settings.duration, 2), at, settings);
    expect(samples.length).toBeLessThanOrEqual(settings.duration + 1);
    return pressure.high;
  });
}
const seconds = (count, percent) => Array(count).fill(percent);

test("it turns on after a whole duration above the limit, and off after ten at or under it", () => {
  const on = states([...seconds(100, 100), ...seconds(700, 0)]);
  expect(on.indexOf(true) + 1).toBe(60);
  // The average is back under 97 after two quiet seconds.
  expect(on.lastIndexOf(true) + 2).toBe(102 + 600);
});

test("a short burst, and a load at the limit, leave it off", () => {
  expect(states([...seconds(60, 0), ...seconds(55, 100), ...seconds(60, 0)])).not.toContain(true);
  expect(states(seconds(200, 97))).not.toContain(true);
});

test("new load starts the calm period again", () => {
  const settings = { ...DEFAULTS, limit: 50, duration: 1, durationMultiplier: 3 };
  expect(states([99, 0, 0, 99, 0, 0, 0, 0], settings)).toEqual([...Array(7).fill(true), false]);
});

test("loads that never pass the limit never turn it on", () => {
  const loads = fc.array(fc.integer({ min: 0, max: 80 }), { maxLength: 50 });
  const settings = { ...DEFAULTS, limit: 80, duration: 3 };
  fc.assert(
    fc.property(loads, (percents) => !states(percents, settings).includes(true)),
    { seed: 8 },
  );
});
