import { expect, test } from "vitest";
import { ORDER, standingIn } from "./standings.ts";

test.each([
  ["waits for a thread", "queued", "receive", [], "done ahead ahead ahead ahead ahead"],
  ["has just started", "running", "receive", [], "done current ahead ahead ahead ahead"],
  ["streams its records", "running", "map", ["parse", "map", "format"], "done current current ahead current ahead"],
  ["broke on a record", "broken", "map", ["parse", "map", "format"], "done halted failed ahead halted ahead"],
  ["stores", "running", "store", ["parse", "format"], "done done unused current done ahead"],
  ["awaits a delivery's retry", "scheduled", "deliver", ["parse", "format"], "done done unused unused done failed"],
  ["passed its bytes through", "succeeded", "done", ["deliver"], "done unused unused unused unused done"],
  ["had too large an input", "broken", "receive", [], "failed ahead ahead ahead ahead ahead"],
])("the phases of a job that %s", (_, state, phase, timed, standings) => {
  const job = { state, phase, timings: Object.fromEntries(timed.map((each) => [each, 1])) };
  const failed = state === "broken" || state === "scheduled";
  expect(ORDER.map((each) => standingIn(each, job, failed)).join(" ")).toBe(standings);
});
