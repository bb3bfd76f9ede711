import fc from "fast-check";
import { expect, test } from "vitest";
import { readTrace } from "./trace.ts";

const ids = `${"a1".repeat(16)}-${"b2".repeat(8)}`;
const traceparent = `00-${ids}-01`;

test.each([
  undefined,
  "",
  `00-${ids}`,
  `00-${ids}-01-more`,
  `00-${ids}-01, 00-${ids}-01`,
  `00-${ids.toUpperCase()}-01`,
  `ff-${ids}-01`,
  `01-${ids}-01x`,
  `00-${"0".repeat(32)}-${"b2".repeat(8)}-01`,
  `00-${"a1".repeat(16)}-${"0".repeat(16)}-01`,
])("the traceparent %j is no trace, whatever the tracestate", (header) => {
  expect(readTrace(header, "a=1")).toBeUndefined();
});

test("a later version is read as far as this one goes, without the flags that it does not know", () => {
  expect(readTrace(`cc-${ids}-f1-what-the-future-holds`)).toEqual({ traceparent });
});

test("a tracestate loses its blanks, and its last members past 512 characters", () => {
  expect(readTrace(traceparent, "a=1 ,, me@vendor=x y").tracestate).toBe("a=1,me@vendor=x y");
  const long = ["a", "b", "c"].map((key) => `${key}=${"x".repeat(200)}`);
  expect(readTrace(traceparent, long.join()).tracestate).toBe(long.slice(0, 2).join());
});

test.each(["A=1", "a", "a=1=2", "a=é", "a=1\r\nx: y", "a=1,".repeat(33)])("the tracestate %j is left out", (state) => {
  expect(readTrace(traceparent, state)).toEqual({ traceparent });
});

test("whatever is kept of a tracestate can be sent as a header, and is read the same again", () => {
  const state = fc.string({ unit: fc.constantFrom("a=1", "b", "=", ",", " ", "\t", "\n", "é", "x".repeat(100)) });
  fc.assert(
    fc.property(state, (given) => {
      const trace = readTrace(traceparent, given);
      expect(trace.tracestate ?? "").toMatch(/^[ -~]{0,512}$/);
      expect(readTrace(traceparent, trace.tracestate)).toEqual(trace);
    }),
    { seed: 1, numRuns: 500 },
  );
});
