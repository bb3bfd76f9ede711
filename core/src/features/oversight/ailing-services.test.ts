import { expect, test } from "vitest";
import { ailingServices } from "./ailing-services.ts";

const NOW = Date.parse("2027-01-01T12:00:00Z");
const WELL = { state: "waiting-to-run", stoppedBy: null, nextRun: null, reason: null, failures: 0, lastError: null };

test.each([
  [{ nextRun: "2027-01-01T11:30:00Z", failures: 2 }, []],
  [{ nextRun: "2027-01-01T10:30:00Z" }, ["service-late"]],
  [{ state: "not-running" }, ["service-late"]],
  [{ failures: 3 }, ["service-failing"]],
  [{ failures: 3, state: "stopped", stoppedBy: "MASTER" }, []],
])("an hourly service with %j gives %j", (status, kinds) => {
  const service = { name: "s", spec: { every: "1h" }, status: { ...WELL, ...status } };
  expect(ailingServices([service], NOW).map(({ kind }) => kind)).toEqual(kinds);
});
