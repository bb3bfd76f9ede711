import fc from "fast-check";
import { expect, test } from "vitest";
import { Turn } from "./turn.ts";

/** Due at every multiple of ten, in cycles of a hundred. */
function next(after) {
  const dueAt = (Math.floor(after / 10) + 1) * 10;
  return { dueAt, cycleDay: Math.floor(dueAt / 100), cycleEnd: 0 };
}

async function take(
  policies,
  [after, until],
  { awakeSince = 0, state = { held: [] }, launch = { starts: [{}] }, ...facts } = {},
) {
  const all = { enabled: true, cycle: "every-time", overlap: "queue", overdue: "run-now", ...policies };
  const turn = new Turn(all, state, { going: [], usedDay: null, succeededDay: null, ...facts }, async () => launch);
  await turn.take([{ next, after, until }], awakeSince);
  return Object.assign(turn, {
    started: turn.runs.map(({ entry }) => entry.dueAt),
    rows: [...turn.passed].map(
      ({ outcome, reason, dueAt, lastDueAt, count }) => `${outcome} ${reason} ${dueAt}-${lastDueAt} ${count}`,
    ),
  });
}

test("run-now runs the newest of what was missed, and the rest share a row", async () => {
  expect(await take({}, [0, 55], { awakeSince: 55 })).toMatchObject({
    started: [50],
    rows: ["missed overdue 10-40 4"],
  });
});

test.each([
  [20_000, 1000],
  [1e12, null],
])("run-all keeps the newest 1,000 of those up to %i", async (until, count) => {
  const { started, held, rows } = await take({ overdue: "run-all", overlap: "skip" }, [0, until], {
    awakeSince: until + 1,
  });
  expect([started, held.length, held.at(-1).dueAt]).toEqual([[until - 9990], 999, until]);
  expect(rows).toEqual([`missed overdue 10-${until - 10_000} ${count}`]);
});

test.each(["allow", "replace"])("while run-all catches up, overlap: %s waits for it", async (overlap) => {
  const turn = await take({ overdue: "run-all", overlap }, [0, 30], { awakeSince: 25 });
  expect([turn.started, turn.held.map(({ dueAt }) => dueAt), turn.cancel.size]).toEqual([[10], [20, 30], 0]);
});

test("run-all with cycle: once runs once for each cycle that was missed", async () => {
  const policies = { overdue: "run-all", cycle: "once" };
  const first = await take(policies, [60, 130], { awakeSince: 131 });
  const second = await take(policies, [130, 130], { state: first, usedDay: first.usedDay });
  expect([first.started, second.started, second.rows]).toEqual([[70], [100], ["skipped cycle-done 80-90 2"]]);
});

test("a rule that launches once in a turn holds the rest of what is due for the next turns, in order", async () => {
  const policies = { overlap: "allow", launchesOnce: true };
  const late = await take(policies, [0, 30], { awakeSince: 25 });
  expect(late).toMatchObject({ started: [20], held: [{ dueAt: 30 }], needsAnother: true });
  expect(await take(policies, [30, 30], { state: late })).toMatchObject({ started: [30], needsAnother: false });
});

test("an occurrence that could start nothing has not used its cycle's run", async () => {
  const waiting = await take({ cycle: "once" }, [0, 20], {
    launch: { skipped: { reason: "files", message: "none yet" } },
  });
  expect(waiting.rows).toEqual(["skipped files 10-20 2"]);
  expect((await take({ cycle: "once" }, [20, 30], { state: waiting, usedDay: waiting.usedDay })).started).toEqual([30]);
});

test("a held run is dropped when its rule is disabled, or its cycle has succeeded meanwhile", async () => {
  const state = await take({}, [0, 10], { going: [{ jobId: 1 }] });
  expect((await take({ enabled: false }, [10, 10], { state, going: [{ jobId: 1 }] })).rows).toEqual([
    "skipped disabled 10-10 1",
  ]);
  expect((await take({ cycle: "until-success" }, [10, 10], { state, succeededDay: 0 })).rows).toEqual([
    "skipped cycle-done 10-10 1",
  ]);
});

test("skips for one reason do not share a row across an occurrence that fared otherwise", async () => {
  const going = [{ jobId: 1 }];
  const state = await take({}, [0, 30], { going });
  expect(state.rows).toEqual(["skipped overlap 20-30 2"]);
  expect((await take({ enabled: false }, [30, 50], { state, going })).rows).toEqual([
    "skipped disabled 10-10 1",
    "skipped disabled 40-50 2",
  ]);
});

test("whatever the policies and outages, each occurrence is held or in exactly one row, and a row has no gap", async () => {
  const step = fc.record({
    policies: fc.record({
      enabled: fc.boolean(),
      cycle: fc.constantFrom("every-time", "once"),
      overlap: fc.constantFrom("queue", "skip", "allow", "replace"),
      overdue: fc.constantFrom("run-now", "run-all", "ignore"),
      launchesOnce: fc.boolean(),
    }),
    going: fc.constantFrom([], [{ jobId: 1 }], [{ jobId: 1, catchesUp: true }]),
    launch: fc.constantFrom({ starts: [{}] }, { skipped: { reason: "files" } }),
    passes: fc.nat(40),
    awakeFor: fc.nat(40),
  });
  const momentsOf = ({ dueAt, count = 1 }) => Array.from({ length: count }, (_, at) => dueAt + at * 10);
  const property = fc.asyncProperty(fc.array(step, { size: "medium" }), async (steps) => {
    let [state, now] = [{ held: [], usedDay: null }, 0];
    const rows = new Map();
    for (const { policies, passes, awakeFor, ...facts } of steps) {
      const awakeSince = now + passes - awakeFor;
      state = await take(policies, [now, now + passes], { ...facts, awakeSince, state, usedDay: state.usedDay });
      now += passes;
      for (const entry of [...state.runs.map((run) => run.entry), ...state.passed]) rows.set(entry.dueAt, entry);
    }
    for (const row of rows.values()) expect(momentsOf(row).at(-1)).toBe(row.lastDueAt);
    const moments = [...rows.values(), ...state.held].flatMap(momentsOf).sort((a, b) => a - b);
    expect(moments).toEqual(momentsOf({ dueAt: 10, count: Math.floor(now / 10) }));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
