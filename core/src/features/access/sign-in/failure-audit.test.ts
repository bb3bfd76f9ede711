import { expect, test } from "vitest";
import { failureAudit, MOST_IN_AN_HOUR } from "./failure-audit.ts";

test("a flood of failed sign-ins fills only so many entries, and the next hour's first counts the rest", async () => {
  let now = 0;
  const deeds = [];
  const audit = failureAudit(
    async (deed) => void deeds.push(deed),
    () => now,
  );
  const failure = { address: "192.0.2.1", reason: "unknown name" };
  for (let count = 0; count < MOST_IN_AN_HOUR + 7; count++) await audit(failure);
  expect(deeds.map(({ after }) => after)).toEqual([
    ...Array(MOST_IN_AN_HOUR - 1).fill(failure),
    { ...failure, lastThisHour: true },
  ]);

  now = 3_600_000;
  await audit(failure);
  await audit(failure);
  expect(deeds.slice(MOST_IN_AN_HOUR).map(({ after }) => after.leftOutBefore)).toEqual([7, undefined]);
});
