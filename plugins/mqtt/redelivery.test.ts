import { expect, test } from "vitest";
import { recognise } from "./redelivery.ts";

function repeats(...packets) {
  let recent = [];
  return packets.map(([messageId, payload, dup]) => {
    const seen = recognise(recent, { topic: "t", messageId, payload, dup });
    recent = seen.recent;
    return seen.again;
  });
}

test("only a marked repeat with the same id and bytes is one that we have", () => {
  expect(repeats([1, "on"], [1, "on", true], [2, "on", true], [2, "off", true])).toEqual([false, true, false, false]);
});

test("with a broker that uses an id again at once, nothing is taken for a repeat", () => {
  expect(repeats([1, "on"], [1, "on"], [1, "on", true])).toEqual([false, false, false]);
});
