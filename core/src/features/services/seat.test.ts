import { expect, test } from "vitest";
import { Alarms } from "./alarms.ts";
import { troubleOf } from "./keeper.ts";
import { advanced, begun, newSeat, nextRunAt, pauseOf } from "./seat.ts";

const service = { sid: "a", revision: "one", spec: { every: "1h" } };
const running = { ...begun(newSeat(service, "", 0), service, "node", 0), jobId: 1 };
const after = (job, wish = "run") => advanced(running, { runAt: 0, endedAt: null, ...job }, service, wish, 1000);
const broken = { stage: "broken", error: '{"message":"no"}', endedAt: 1000 };

test("back-off doubles up to five minutes, or up to a longer interval", () => {
  expect([0, 1, 2, 3, 5000].map((failures) => pauseOf(undefined, failures))).toEqual([1000, 500, 1000, 2000, 300_000]);
  expect([pauseOf("1s", 20), pauseOf("1h", 20)]).toEqual([300_000, 3_600_000]);
});

test.each([
  ["succeeded", { stage: "succeeded", endedAt: 1000 }, 3_601_000],
  ["was cancelled", { stage: "cancelled", endedAt: 1000 }, 3_601_000],
  ["failed", broken, 1500],
  ["was interrupted", { stage: "ready" }, 1000],
  ["snoozed", { stage: "scheduled", runAt: 7000 }, 7000],
])("the next cycle after one that %s", (_how, job, at) => {
  expect(nextRunAt(after(job), service, 1000)).toBe(at);
});

test("a service is running once it has a process, and one that was late has caught up even by a short cycle", () => {
  const late = { ...running, state: "not-running" };
  const stateOf = (seat, stage) => advanced(seat, { stage }, service, "run", 9000).state;
  expect([running, late, { ...late, pid: 7 }].map((seat) => stateOf(seat, "claimed"))).toEqual([
    "waiting-to-run",
    "not-running",
    "running",
  ]);
  expect(stateOf(late, "succeeded")).toBe("waiting-to-run");
});

test("an edit or a stop ends the back-off, and being woken does not", () => {
  expect(nextRunAt(after(broken), { ...service, revision: "two" }, 1000)).toBe(1000);
  expect(after(broken, "stop")).toMatchObject({ state: "stopped", failures: 0, dueAt: 1000 });
  expect(nextRunAt(after(broken), service, 1000, 0)).toBe(1500);
});

test("a continuous service that has lasted a minute has got over its failures", () => {
  const failuresAt = (now, spec) =>
    advanced({ ...running, failures: 6 }, { stage: "claimed" }, { spec }, "run", now).failures;
  expect([failuresAt(59_000, {}), failuresAt(60_000, {}), failuresAt(60_000, service.spec)]).toEqual([6, 0, 6]);
});

test("a service is late only by the time for which it has been free to run", () => {
  const stopped = advanced(newSeat(service, "", 0), null, service, "stop", 0);
  const resumed = advanced(stopped, null, service, "run", 100_000);
  expect([104_000, 105_000].map((now) => advanced(resumed, null, service, "run", now).state)).toEqual([
    "waiting-to-run",
    "not-running",
  ]);
});

test("silence is no fault of a service that is leaving, which has its killAfter", () => {
  const limits = { silentAfter: "1s", killAfter: "1m" };
  expect(troubleOf({ heardAt: 0 }, limits, 999)).toBeUndefined();
  expect(troubleOf({ heardAt: 0 }, limits, 1000)).toEqual({ trouble: "silent", killAt: 6000 });
  expect(troubleOf({ heardAt: 0, asked: { at: 500 } }, limits, 60_000)).toBeUndefined();
  expect(troubleOf({ heardAt: 0, asked: { at: 500 } }, limits, 60_500)).toEqual({
    trouble: "unstopped",
    killAt: 60_500,
  });
  expect(troubleOf({ heardAt: 0, doneAt: 0 }, limits, 60_000)?.trouble).toBe("lingering");
});

test("an alarm for later outlasts one for now", () => {
  const alarms = new Alarms();
  alarms.set("a", 9000, 1000);
  alarms.set("a", 0, 1000);
  expect([alarms.ringsAt("a", 0), alarms.silence("a", 1000), alarms.ringsAt("a", 0)]).toEqual([250, true, 9000]);
});
