import { expect, test } from "vitest";
import { ruleWarnings } from "./warnings.ts";

const warningsFor = (day) => ruleWarnings({ schedule: { type: "startup" }, task: { input: { days: [day] } } });

test("a task that spells the cycle's date as `files` does is told how to spell it", () => {
  for (const day of [`\${cycleDate}`, `in/\${cycleDate:yyyyMMdd}.csv`])
    expect(warningsFor(day)).toEqual([expect.stringContaining('"=cycleDate"')]);
  for (const day of ["=cycleDate", `\${HOME}`, 2n ** 60n]) expect(warningsFor(day)).toEqual([]);
});
