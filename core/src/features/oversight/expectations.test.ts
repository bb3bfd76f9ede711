import { expect, test } from "vitest";
import { judgeExpectations } from "./expectations.ts";

const HOUR = 3_600_000;

test.each([
  [23.9, false, [], 24],
  [24, false, ["success-due"], 25],
  [24.5, true, [], 25],
  [25, true, ["success-overdue"], Infinity],
])("after %s of 25 hours, a rule (on course: %s) gives %j", (hours, onCourse, kinds, next) => {
  const { until, ...alerts } = judgeExpectations([{ rule: "r", every: 25 * HOUR, since: 0, onCourse }], hours * HOUR);
  expect([Object.values(alerts).flatMap((some) => some.map(({ kind }) => kind)), until]).toEqual([kinds, next * HOUR]);
});
