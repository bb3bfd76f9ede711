import fc from "fast-check";
import { expect, test } from "vitest";
import { BOX, layOut } from "./layout.ts";

const flow = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 12 })
  .map((steps) => steps.map((after, at) => ({ name: `${at}`, after: at ? after.map((each) => `${each % at}`) : [] })));

test("steps never overlap, follow those that they come after, and lie in the picture with their arrows", () => {
  const property = fc.property(flow, fc.boolean(), (steps, downward) => {
    const { corners, arrows, width, height } = layOut(steps, downward);
    const places = [...corners.values()];
    for (const place of places) {
      const touched = places.filter(
        ({ x, y }) => Math.abs(x - place.x) < BOX.width && Math.abs(y - place.y) < BOX.height,
      );
      expect(touched).toEqual([place]);
    }
    const along = (name) => corners.get(name)[downward ? "y" : "x"];
    for (const { name, after } of steps) for (const before of after) expect(along(before)).toBeLessThan(along(name));
    const numbers = [
      ...places.flatMap(({ x, y }) => [x, y, x + BOX.width, y + BOX.height]),
      ...arrows.flatMap(({ path }) => path.match(/-?[\d.]+/g).map(Number)),
    ];
    expect(numbers.filter((number, at) => number < 0 || number > (at % 2 ? height : width))).toEqual([]);
  });
  fc.assert(property, { seed: 9, numRuns: 40 });
});

test("a draft with a cycle, an unknown step and odd names is still drawn", () => {
  const steps = [
    { name: "constructor", after: ["__proto__", "constructor"] },
    { name: "__proto__", after: ["constructor", "gone"] },
  ];
  const { corners, arrows } = layOut(steps, false);
  expect([...corners.keys()]).toEqual(["constructor", "__proto__"]);
  expect(arrows.map(({ path }) => path.includes("NaN"))).toEqual([false, false]);
});
