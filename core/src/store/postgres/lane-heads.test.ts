import { expect, test } from "vitest";
import { laneHeads } from "./lane-heads.ts";

const lane = { stage: "ready", queue: "q", activity: "a", context: "system", priority: 0, place: "" };

function headsAt(last) {
  const clock = { now: 0 };
  const heads = laneHeads(() => clock.now);
  heads.begin([lane]).end(last);
  return { heads, clock };
}

test("a claim begins where the last one ended, unless it also reads a lane that is new", () => {
  const { heads } = headsAt(50);
  heads.readied("q", 70);
  heads.readied("other", 1);
  expect(heads.begin([lane]).past).toBe(50);
  expect(heads.begin([lane, { ...lane, activity: "b" }]).past).toBe(0);
});

test("an older job that becomes ready is not passed over, even while a claim is under way", () => {
  const { heads } = headsAt(50);
  heads.readied("q", 20);
  const claim = heads.begin([lane]);
  expect(claim.past).toBe(19);
  heads.readied("q", 30);
  claim.end(60);
  expect(heads.begin([lane]).past).toBe(29);
});

test("a lane is read from its start every second, however often it is claimed from", () => {
  const { heads, clock } = headsAt(50);
  clock.now = 900;
  heads.begin([lane]).end(60);
  clock.now = 1001;
  expect(heads.begin([lane]).past).toBe(0);
});
