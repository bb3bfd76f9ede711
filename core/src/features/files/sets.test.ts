import fc from "fast-check";
import { expect, test } from "vitest";
import { timetableOf } from "../rules/schedule/timetable.ts";
import { expectedAt } from "./expected.ts";
import { formSets } from "./sets.ts";

const TODAY = 20_000;
const file = (name, more = {}) => ({ name, path: `/in/${name}`, pathIndex: 0, groups: {}, state: "ready", ...more });
const taken = (name, cycleDay, more = {}) => ({
  ...file(name),
  at: `/kept/${name}`,
  set: { jobId: 1, state: "done", cycleDay },
  ...more,
});
const formed = (paths, newcomers, { keys = [], members = [], again = [] } = {}) =>
  formSets({
    watch: { paths: paths.map((path) => ({ directory: "/in", ...path })), keys },
    newcomers,
    again,
    corrected: new Map([[1, members]]),
    cycleDay: TODAY,
    hasHadItsRun: () => false,
  });

test.each([
  ["in the same cycle", "a.txt", TODAY, 1],
  ["days later, under a name with a date", "a-20270105.txt", TODAY - 3, 1],
  ["the next day, under a name without one", "a.txt", TODAY - 1, 0],
])("new content %s makes %s a correction or not", (_when, name, day, sets) => {
  const members = [taken(name, day), taken("b.txt", day)];
  expect(formed([{ count: 2 }], [file(name, { earlier: members[0] })], { members }).sets).toHaveLength(sets);
});

test("a file that came again unchanged completes a set with a new one", () => {
  const newcomer = file("a.txt", { earlier: taken("a.txt", TODAY - 1) });
  const { sets } = formed([{ count: 2 }], [newcomer], { again: [taken("b.txt", TODAY - 1)] });
  expect(sets).toMatchObject([{ fresh: [newcomer], siblings: [{ at: "/in/b.txt" }] }]);
});

test("a correction whose sibling has no copy says so", () => {
  const members = [taken("a", TODAY), taken("b", TODAY, { at: undefined })];
  expect(formed([{ count: 2 }], [file("a", { earlier: members[0] })], { members }).awaited).toMatchObject([
    { message: "1 of 2 files; b has gone, and there is no copy of it" },
  ]);
});

test.each([
  ["done", []],
  ["broken", ["b"]],
  ["cancelled", ["b"]],
])("with no count and no group, the correction of a set that is %s brings along %j", (state, names) => {
  const members = ["a", "b"].map((name) => taken(name, 0, { set: { jobId: 1, state, cycleDay: TODAY - 1 } }));
  const again = [taken("of another set", 0, { set: { jobId: 2, state } })];
  const { sets } = formed([{}], [file("a", { earlier: members[0] })], { members, again });
  expect(sets[0].siblings.map(({ name }) => name)).toEqual(names);
});

test("a correction takes no sibling of another group from a set that ran before the rule had groups", () => {
  const members = ["1a", "1b", "2a"].map((name) => taken(name, TODAY, { groups: { day: name[0] } }));
  const newcomer = file("1a", { groups: { day: "1" }, earlier: members[0] });
  expect(formed([{}], [newcomer], { keys: ["day"], members }).sets[0].siblings).toMatchObject([{ name: "1b" }]);
});

test("too many files are named as they are", () => {
  expect(formed([{ count: 1 }], [file("a;b"), file("c")]).awaited[0].message).toBe(
    'too many files: 2, and a set has 1 ("a;b", c)',
  );
});

test("an unreadable file holds its set back, and a path with nothing is named", () => {
  const locked = file("b", { state: "faulty", reason: "cannot be opened to write: this user lacks the permission" });
  expect(formed([{ count: 2 }, { name: "done", count: 1 }], [file("a"), locked])).toMatchObject({
    sets: [],
    awaited: [
      {
        reason: "unreadable-file",
        message: expect.stringMatching(/b cannot be opened.*0 of 1 files named done in \/in/),
      },
    ],
  });
});

test("a set is exactly the ready files of one group, and every other group is awaited", () => {
  const arrival = fc.record({ day: fc.constantFrom("1", "2", "3"), pathIndex: fc.nat(1), ready: fc.boolean() });
  const check = (arrivals, counts) => {
    const files = arrivals.map(({ day, pathIndex, ready }, at) =>
      file(`f${at}`, { groups: { day }, pathIndex, state: ready ? "ready" : "waiting" }),
    );
    const { sets, awaited } = formed(
      counts.map((count) => ({ count })),
      files,
      { keys: ["day"] },
    );
    for (const day of new Set(arrivals.map((each) => each.day))) {
      const own = files.filter(({ groups }) => groups.day === day);
      const inPath = (index) => own.filter(({ pathIndex }) => pathIndex === index).length;
      const isWhole =
        own.every(({ state }) => state === "ready") &&
        counts.every((count, index) => (count ? inPath(index) === count : inPath(index) > 0));
      expect(sets.find(({ groups }) => groups.day === day)?.fresh.length).toBe(isWhole ? own.length : undefined);
      expect(awaited.some(({ groups }) => groups.day === day)).toBe(!isWhole);
    }
  };
  const count = fc.constantFrom(undefined, 1, 2);
  fc.assert(fc.property(fc.array(arrival, { maxLength: 8 }), fc.tuple(count, count), check), {
    seed: 6,
    numRuns: 2000,
  });
});

test.each([
  ["23:10", "2027-01-05T22:10:00.000Z"],
  ["01:10", "2027-01-06T00:10:00.000Z"],
  [undefined, "2027-01-06T01:05:00.000Z"],
])(
  "in a window from 22:00 to 02:00, files expected by %s are missing at %s, after any look at that time",
  (expectBy, at) => {
    const schedule = { type: "daily", interval: 1, from: "22:00", to: "02:00", repeat: "1h" };
    const timetable = timetableOf({ schedule, timeZone: "Europe/Warsaw", validFrom: "2027-01-05T12:00" });
    const due = timetable.next(timetable.validFrom);
    const rule = { spec: { schedule, files: { missingIsError: true, expectBy } } };
    expect(new Date(expectedAt(rule, { due, timetable })).toISOString()).toBe(at);
  },
);
