import { expect, test } from "vitest";
import { checkSteps } from "./check-steps.ts";
import { checkNesting } from "./nesting.ts";
import { FlowSpec } from "./spec.ts";

function check(steps, parameters = { day: {} }) {
  const filled = Object.entries(steps).map(([name, step]) => [name, { activity: "p.a", ...step }]);
  checkSteps(FlowSpec.parse({ parameters, steps: Object.fromEntries(filled) }));
}

test.each([
  [{ load: {}, b: { after: ["lod"] } }, 'steps.b.after.0: the step "lod" is unknown. Did you mean "load"?'],
  [{ a: { after: ["constructor"] } }, 'steps.a.after.0: the step "constructor" is unknown'],
  [
    { z: { after: ["a"] }, a: { after: ["b"] }, b: { after: ["a"] } },
    "steps.a.after: makes a cycle: a after b after a.",
  ],
  [
    { a: {}, b: { input: { v: "=steps.a.output" } } },
    'steps.b.input.v: reads the step "a", which this one does not come after',
  ],
  [{ a: { when: "=steps.a.output" } }, 'steps.a.when: reads the step "a"'],
  [{ a: { forEach: "=steps.none.output" } }, 'steps.a.forEach: the step "none" is unknown'],
  [{ a: { input: "=day" } }, 'steps.a.input: "day" is unknown. Did you mean "parameters.day"?'],
  [{ a: { input: ["=parameter.day"] } }, 'steps.a.input.0: "parameter" is unknown. Did you mean "parameters"?'],
  [{ a: { forEach: [1], when: "=item > 0" } }, 'steps.a.when: "item" is known only in the input'],
  [{ a: { when: "=(" } }, "steps.a.when: is not a valid expression"],
  [{ a: { concurrency: 2 } }, "steps.a.concurrency: needs a forEach"],
  [{ a: { flow: "b" } }, "steps.a.flow: give either activity or flow"],
  [{ a: { activity: undefined } }, "steps.a.activity: is required"],
])("%j is refused", (steps, message) => {
  expect(() => check(steps)).toThrow(message);
});

test("a default must have its parameter's type", () => {
  expect(() => check({ a: {} }, { day: { type: "string", default: 20270105 } })).toThrow(
    "parameters.day.default: must be a string, not a number",
  );
});

test("a step of a long chain may read any before it, and none after it", () => {
  const chain = (last) =>
    Object.fromEntries(
      Array.from({ length: 5000 }, (_, n) => [
        `s${n}`,
        n === 0 ? { input: last } : { after: [`s${n - 1}`], input: "=steps.s0.output" },
      ]),
    );
  expect(() => check(chain(1))).not.toThrow();
  expect(() => check(chain("=steps.s4999"))).toThrow('reads the step "s4999"');
});

const flowsOf = (inner) =>
  new Map(Object.entries(inner).map(([name, flows]) => [name, { steps: { ...flows.map((flow) => ({ flow })) } }]));

test("flows may share a flow, and may not come back to themselves", () => {
  expect(() => checkNesting("a", flowsOf({ a: ["b", "c"], b: ["d"], c: ["d"], d: [] }))).not.toThrow();
  expect(() => checkNesting("a", flowsOf({ a: ["d", "b"], b: ["d", "a"], d: ["e"], e: ["f"], f: [] }))).toThrow(
    "steps.1.flow: makes a cycle: a runs b runs a",
  );
});

test("a line of flows is too deep at the eleventh, whichever of them is saved", () => {
  const line = (length) =>
    flowsOf(Object.fromEntries(Array.from({ length }, (_, n) => [`f${n}`, n + 1 < length ? [`f${n + 1}`] : []])));
  for (const name of ["f0", "f5", "f9"]) {
    expect(() => checkNesting(name, line(10))).not.toThrow();
    expect(() => checkNesting(name, line(11))).toThrow("flows may nest 10 deep");
  }
});
