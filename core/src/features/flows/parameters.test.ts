import { expect, test } from "vitest";
import { keyText, plainKey } from "./batch-key.ts";
import { readParameters } from "./parameters.ts";

const declared = { day: { type: "integer" }, region: { default: "eu" }, note: { type: "string", required: false } };

test("defaults fill what is absent or null, and an optional parameter stays absent", () => {
  expect(readParameters(declared, { day: 2n ** 60n, region: null, note: null })).toStrictEqual({
    parameters: { day: 2n ** 60n, region: "eu" },
    faults: [],
  });
  expect(readParameters(declared, { day: 0, region: false }).parameters).toEqual({ day: 0, region: false });
});

test("each fault names its field", () => {
  expect(readParameters(declared, JSON.parse('{"note": [], "__proto__": 1}')).faults).toEqual([
    { field: "input.__proto__", message: "is not a parameter of the flow. Its parameters are: day, region, note." },
    { field: "input.day", message: "is required" },
    { field: "input.note", message: "must be a string, not a list" },
  ]);
  expect(readParameters(declared, [1]).faults).toEqual([{ field: "input", message: "must be an object, not a list" }]);
});

test("what a rule offers need not be declared, and its digits serve as a number", () => {
  const input = { day: "0105", files: [] };
  expect(readParameters(declared, input, { offered: ["day", "files"] })).toEqual({
    parameters: { day: 105, files: [], region: "eu" },
    faults: [],
  });
  expect(readParameters(declared, input).faults).toHaveLength(2);
});

test("the node follows a key's path through own fields only, and leaves any other expression alone", () => {
  const parameters = { day: "mon", order: { id: 7 }, list: [1] };
  const keys = ["day", "==day", "= day", "=parameters.order.id", "=constructor", "=day.length", "=list.length"];
  expect(keys.map((key) => plainKey(key, parameters).value)).toEqual([
    "day",
    "=day",
    "mon",
    7,
    undefined,
    undefined,
    undefined,
  ]);
  for (const key of ["=day & 1", "=list[0]", "=$now()", "="]) expect(plainKey(key, parameters)).toBeUndefined();
  expect([7, "7", 7n].map(keyText)).toEqual(Array(3).fill({ key: "7" }));
  for (const value of ["", null, [], true, "x".repeat(257)]) expect(keyText(value)).toHaveProperty("fault");
});
