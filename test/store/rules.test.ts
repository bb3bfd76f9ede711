/** The rules' engine on a real store, with a clock that the test moves. */
import { setImmediate } from "node:timers/promises";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { createRules } from "../../core/src/features/rules/index.ts";
import { ruleOperations } from "../../core/src/features/rules/operations.ts";
import { ruleSettings } from "../../core/src/features/rules/settings.ts";
import { Clock } from "../../core/src/kernel/clock.ts";
import { Definitions } from "../../core/src/kernel/definitions/definitions.ts";
import { settingsKind } from "../../core/src/kernel/definitions/settings.ts";
import { createEventBus } from "../../core/src/kernel/events.ts";
import { Hold } from "../../core/src/kernel/hold.ts";
import { groupCommit } from "../../core/src/store/group-commit.ts";
import { storeOver } from "../../core/src/store/store.ts";
import { conforms, START } from "./subject.ts";

const [HOUR, DAY] = [3_600_000, 86_400_000];
const hourly = { type: "cron", expression: "30 * * * *" };

async function engineOn({ database, time, job }, { sections = [], effects = {} } = {}) {
  const events = createEventBus();
  const listener = (notices) => notices.map((notice) => events.emit(notice.type, notice));
  const store = storeOver(groupCommit(database, listener, [{ ...ruleOperations, effects }]).invoke);
  const parts = { store, events, clock: new Clock(() => time.now), log: pino({ level: "silent" }) };
  const settings = new Definitions(parts, settingsKind(ruleSettings));
  await settings.load();
  const node = {
    identity: { types: ["universal"] },
    membership: { ready: true },
    queues: { find() {} },
    catalogue: { checkExtensions() {} },
    disk: () => "ok",
  };
  const kernel = { ...parts, ...node, settings, definitions: [], hold: new Hold(events) };
  const raw = {
    field: "raw",
    schema: z.object({ raw: z.string() }),
    check() {},
    jobOf: ({ raw }, { terms, data = {} }) =>
      job({ terms, input: JSON.stringify(data), priority: raw === "spoilt" ? null : 0 }),
  };
  const rules = await createRules(kernel, { tasks: [raw], sections });
  rules.start();
  onTestFinished(rules.stop);

  async function planOf(name) {
    const [{ state, versions }] = await store.ruleStandings([name]);
    return versions.length > 0 ? { nextAt: 0 } : JSON.parse(state);
  }
  return {
    ...kernel,
    rules,
    calendars: kernel.definitions[0],
    planOf,
    save: (name, spec) => rules.definitions.save(name, { overlap: "allow", task: { raw: "fine" }, ...spec }),
    history: async (name) => (await store.listOccurrences(name, 1000)).reverse(),
    preview: async (body) => (await rules.routes.find(({ id }) => id === "previewSchedule").handle({ body })).json(),
    /** Sets the clock, and waits until these rules have nothing due. */
    async reach(now, ...names) {
      time.now = now;
      events.emit("poll");
      for (const name of names) while (((await planOf(name)).nextAt ?? Infinity) <= now) await setImmediate();
    },
  };
}

const brief = (history) =>
  history.map(({ outcome, dueAt, count }) => `${outcome} ${(dueAt - START) / HOUR}h ×${count}`);

conforms((open) => {
  test("a simulated year on two nodes fires what the preview said, once each", async () => {
    const subject = await open();
    const [a, b] = [await engineOn(subject), await engineOn(await subject.another())];
    await a.calendars.save("pl", { country: "PL" });
    const common = { timeZone: "Europe/Warsaw", calendars: ["pl"], validTo: "2027-12-31" };
    const schedules = {
      changes: { type: "cron", expression: "30 2 25-31 3,10 *" },
      payday: {
        type: "monthly",
        days: [1, 31],
        from: "23:00",
        to: "01:00",
        repeat: "2h",
        workingDays: true,
        shift: "previous",
      },
      fortnight: { type: "rrule", rule: "FREQ=WEEKLY;INTERVAL=2;BYDAY=SU" },
      steady: { type: "daily", interval: 17, from: "02:15" },
    };
    const names = Object.keys(schedules);
    for (const name of names) await a.save(name, { ...common, schedule: schedules[name] });
    for (const name of names) await b.rules.definitions.latest(name);

    for (let now = START; now < Infinity; ) {
      await Promise.all([a.reach(now, ...names), b.reach(now)]);
      now = Math.min(...(await Promise.all(names.map(a.planOf))).map(({ nextAt }) => nextAt ?? Infinity));
    }
    let jobs = 0;
    for (const name of names) {
      const asked = {
        ...common,
        schedule: schedules[name],
        validFrom: "2027-01-01T00:00Z",
        after: "2026-01-01",
        count: 1000,
      };
      const { times } = await a.preview(asked);
      expect((await a.history(name)).map(({ outcome, dueAt }) => [outcome, dueAt])).toEqual(
        times.map((at) => ["started", Date.parse(at)]),
      );
      jobs += times.length;
    }
    expect([jobs > 80, (await subject.counts()).queued]).toEqual([true, jobs]);
  });

  test("under a hold nothing fires, and each edit counts from its saving when the hold ends", async () => {
    const subject = await open();
    const node = await engineOn(subject);
    node.hold.set(true);
    const spec = { schedule: hourly, overdue: "run-all" };
    for (const [hour, edit] of [
      [0, {}],
      [1, { enabled: false }],
      [3, { schedule: { type: "cron", expression: "15 * * * *" } }],
    ]) {
      await node.reach(START + hour * HOUR);
      await node.save("r", { ...spec, ...edit });
    }
    await node.reach(START + 5 * HOUR);
    expect(await node.history("r")).toEqual([]);
    node.hold.set(false);
    await node.reach(START + 5 * HOUR, "r");
    expect(brief(await node.history("r"))).toEqual(["started 0.5h ×1"]);
    expect((await node.planOf("r")).held.map(({ dueAt }) => (dueAt - START) / HOUR)).toEqual([3.25, 4.25]);
  });

  test("a clock that is set back fires nothing twice, and one that jumps ahead makes the gap overdue", async () => {
    const node = await engineOn(await open());
    await node.save("r", { schedule: hourly });
    for (const hour of [0.5, 0, 0.5, 5]) await node.reach(START + hour * HOUR, "r");
    expect(brief(await node.history("r"))).toEqual(["started 0.5h ×1", "missed 1.5h ×3", "started 4.5h ×1"]);
  });

  test("a rule whose job the database refuses stops none that are due with it", async () => {
    const node = await engineOn(await open());
    for (const name of ["a", "spoilt", "z"]) await node.save(name, { schedule: hourly, task: { raw: name } });
    await node.reach(START + HOUR / 2, "a", "z");
    expect(await Promise.all(["a", "spoilt", "z"].map(async (name) => (await node.history(name)).length))).toEqual([
      1, 0, 1,
    ]);
  });

  test("a section starts none or many jobs, and its effects are committed with them", async () => {
    const [sets, recorded] = [[], []];
    const section = {
      field: "sets",
      schema: z.boolean(),
      check: () => ["set"],
      async launch(_rule, { jobOf }) {
        const starts = sets.map((set) => ({ job: jobOf({ data: { set } }), effect: { name: "taken", value: set } }));
        return starts.length > 0 ? { starts } : { skipped: { reason: "no-sets", message: "none has come" } };
      },
    };
    const node = await engineOn(await open(), {
      sections: [section],
      effects: { taken: async (_write, all) => recorded.push(...all) },
    });
    await node.save("r", { schedule: hourly, sets: true });
    for (const hour of [0.5, 1.5]) await node.reach(START + hour * HOUR, "r");
    sets.push("a", "b");
    await node.reach(START + 2.5 * HOUR, "r");
    const history = await node.history("r");
    expect(brief(history)).toEqual(["skipped 0.5h ×2", "started 2.5h ×1"]);
    expect(recorded).toMatchObject([{ jobId: history[1].jobId, value: "a" }, { value: "b" }]);
  });

  test.each([
    [true, ["skipped 0.5h ×2", "started 48.5h ×1"], 3],
    [false, ["missed 0.5h ×2", "started 48.5h ×1"], 1],
  ])("run-all asks a section about each missed cycle if those differ: %s", async (differs, history, looks) => {
    const days = [];
    const section = {
      field: "sets",
      schema: z.boolean(),
      check: () => [],
      differsByCycle: () => differs,
      async launch(_rule, { due, jobOf }) {
        days.push(due.cycleDay - START / DAY);
        return days.at(-1) === 2 ? { starts: [{ job: jobOf({}) }] } : { skipped: { reason: "no-sets", message: "" } };
      },
    };
    const node = await engineOn(await open(), { sections: [section] });
    await node.save("r", { schedule: { type: "daily", from: "00:30" }, overdue: "run-all", sets: true });
    await node.reach(START, "r");
    await node.reach(START + 60 * HOUR, "r");
    while ((await node.planOf("r")).held.length > 0) await setImmediate();
    expect([brief(await node.history("r")), days]).toEqual([history, [0, 1, 2].slice(-looks)]);
  });

  test("a success is expected from the rule's enabling, and then from its last success", async () => {
    const subject = await open();
    const node = await engineOn(subject);
    const spec = { schedule: hourly, expectSuccessEvery: "2h" };
    await node.save("r", { ...spec, enabled: false });
    expect(await node.rules.expectations()).toEqual([]);
    await node.reach(START + HOUR);
    await node.save("r", spec);
    await node.reach(START + 1.5 * HOUR, "r");
    await node.save("r", { ...spec, group: "edited" });
    expect(await node.rules.expectations()).toEqual([
      { rule: "r", every: 2 * HOUR, since: START + HOUR, onCourse: true },
    ]);
    await subject.join("n", 1);
    await node.store.finish(
      (await subject.take()).map((job) => subject.ending(job, { kind: "succeeded", output: "1" })),
    );
    expect((await node.rules.expectations())[0].since).toBe(START + 1.5 * HOUR);
  });

  test("occurrences expire after `keepOccurrences`", async () => {
    const node = await engineOn(await open());
    await node.save("r", { schedule: { type: "continuous", every: "60d" } });
    for (const day of [0, 60]) await node.reach(START + day * DAY, "r");
    const { hasExpired, removeSome } = node.rules.retention;
    expect(await hasExpired()).toBe(false);
    await node.reach(START + 91 * DAY);
    expect([await hasExpired(), await removeSome(), await hasExpired(), (await node.history("r")).length]).toEqual([
      true,
      1,
      false,
      1,
    ]);
  });
});
