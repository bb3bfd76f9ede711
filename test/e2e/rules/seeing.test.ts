import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { shareNode } from "../../support/node.ts";
import { writeFiles } from "../../support/project.ts";
import { millrace } from "../../support/runtime.ts";
import { addRule, echo, files, jobsOf, never } from "./shift.ts";

const node = await shareNode(afterAll, { files, env: { MILLRACE_SECRET_KEY: "k".repeat(32) } });
const cli = (...args) => millrace(args, { cwd: node.folder });
const preview = (body) => node.post("/schedules/preview", { after: "2027-01-01T00:00:00Z", count: 2, ...body });
const ICS =
  "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART;VALUE=DATE:20200703\r\nRRULE:FREQ=YEARLY\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";

test("the preview gives the times of a schedule, and its words in the language asked for", async () => {
  const schedule = { type: "monthly", weekdays: ["Tuesday"], weeks: [2], from: "8:00" };
  expect(await preview({ schedule, timeZone: "Europe/Warsaw" })).toMatchObject({
    times: ["2027-01-12T07:00:00.000Z", "2027-02-09T07:00:00.000Z"],
    text: "second Tuesday, monthly, 08:00",
  });
  expect(await preview({ schedule: { type: "cron", expression: "@daily" }, language: "cs" })).toMatchObject({
    times: ["2027-01-02T00:00:00.000Z", "2027-01-03T00:00:00.000Z"],
    text: "v 00:00",
  });
  expect((await preview({ schedule: { type: "rrule", rule: "RRULE:FREQ=YEARLY" } })).times[0]).toBe(
    "2028-01-01T00:00:00.000Z",
  );
  expect((await preview({ schedule: { type: "cron", expression: "0 0 30 2 *" } })).times).toEqual([]);
});

test("a rule's status has its schedule in the language asked for", async () => {
  await node.put("/rules/worded", { enabled: false, schedule: { type: "daily", from: "08:00" }, task: echo });
  expect((await node.get("/rules/worded")).status.text).toBe("daily, 08:00");
  expect((await node.get("/rules/worded?language=cs")).status.text).toBe("denně, 08:00");
  const { items } = await node.get("/rules?language=sk");
  expect(items.find(({ name }) => name === "worded").status.text).toBe("denne, 08:00");
  expect((await node.request("GET", "/queues/standard?language=cs")).status).toBe(422);
  await node.request("DELETE", "/rules/worded");
});

test("a calendar's days can be seen before it is saved, with any country or region that is listed", async () => {
  const { items, next } = await node.get("/countries?language=cs");
  expect(next).toBeNull();
  expect(items).toContainEqual({ code: "PL", name: "Polsko" });
  const { code } = items.find(({ name }) => name === "Německo, Bayern, Stadt Augsburg");
  const { days } = await node.post("/calendars/preview?year=2028", { country: code, dates: ["2028-01-02"] });
  expect(days).toEqual(expect.arrayContaining(["2028-01-02", "2028-01-06", "2028-08-08"]));
  expect(await node.request("POST", "/calendars/preview", { ics: "hello" })).toMatchObject({
    status: 422,
    body: { errors: [{ field: "ics" }] },
  });
});

test("a calendar joins its dates, its file and its country's holidays", async () => {
  await node.put("/calendars/pl", {
    country: "PL",
    ics: ICS,
    dates: ["2027-01-04", { from: "2027-12-30", to: "2028-01-03" }],
  });
  const { days } = await node.get("/calendars/pl/days?year=2027");
  expect(days.slice(0, 4)).toEqual(["2027-01-01", "2027-01-04", "2027-01-06", "2027-03-28"]);
  expect(days).toEqual(expect.arrayContaining(["2027-07-03", "2027-12-31"]));
  const schedule = { type: "monthly", businessDays: [1], from: "08:00" };
  expect((await preview({ schedule, calendars: ["pl"] })).times[0]).toBe("2027-01-05T08:00:00.000Z");
  expect(await node.request("PUT", "/calendars/x", { country: "Poland" })).toMatchObject({
    status: 422,
    body: { errors: [{ field: "country", message: expect.stringContaining('Did you mean "PL"?') }] },
  });
});

test.each([
  [{ schedule: { type: "cron", expression: "0 0 30 2 *" } }, "schedule", "can never fire"],
  [{ schedule: { type: "cron", expression: "0 25 * * *" } }, "schedule.expression", "hour"],
  [{ schedule: { type: "once", at: "2001-01-01T08:00" }, validFrom: undefined }, "schedule", "can never fire"],
  [{ schedule: { type: "hourly" } }, "schedule.type", "must be one of"],
  [{ validTo: "2998-01-01" }, "validTo", "before validFrom"],
  [{ timeZone: "America/New_Yrok" }, "timeZone", 'Did you mean "America/New_York"?'],
  [{ calendars: ["nope"] }, "calendars.0", "unknown"],
  [{ extensions: ["shift.stump"] }, "extensions.0", "shift.stamp"],
  [{ task: undefined }, "task", "activity"],
  [{ task: { activity: "core.ecko" } }, "task.activity", "core.echo"],
  [{ task: { ...echo, qeue: "a" } }, "task.qeue", 'Did you mean "queue"?'],
  [{ task: { activity: "shift.count", input: { n: "one" } } }, "task.input.n", "number"],
  [{ task: { activity: "shift.count", input: { n: "=1 +" } } }, "task.input.n", "expression"],
])("saving refuses %j", async (part, field, words) => {
  const { status, body } = await node.request("PUT", "/rules/refused", { ...never, task: echo, ...part });
  expect([status, body.errors]).toMatchObject([422, [{ field, message: expect.stringContaining(words) }]]);
});

test("a rule without a zone follows that of the settings", async () => {
  expect((await addRule(node, "local", { ...never, task: echo })).status.nextRunAt).toBe("2999-01-01T08:00:00.000Z");
  expect((await node.request("PUT", "/settings", { timeZone: "Mars/Olympus" })).status).toBe(422);
  onTestFinished(() => node.put("/settings", {}));
  await node.put("/settings", { timeZone: "Asia/Tokyo" });
  expect((await node.get("/rules/local")).status).toMatchObject({
    timeZone: "Asia/Tokyo",
    nextRunAt: "2998-12-31T23:00:00.000Z",
  });
  expect(await node.get("/rules/local/why")).toMatchObject({
    reason: "not-yet-valid",
    message: expect.stringContaining("2999-01-01 08:00 (Asia/Tokyo)"),
  });
});

test("the schedule has past and planned occurrences, by pages of rules, and so has a rule's history", async () => {
  await addRule(node, "ahead", { ...never, group: "g", task: echo });
  await addRule(node, "dense", { ...never, schedule: { type: "continuous", every: "1s" }, task: echo });
  const runs = [await node.post("/rules/ahead/run"), await node.post("/rules/ahead/run")];
  const path = "/schedule?from=2020-01-01T00:00:00Z&to=2999-01-02T08:00:00Z&perRule=3";
  const { items } = await node.get(`${path}&group=g`);
  expect(items.map(({ outcome, jobId, dueAt }) => (outcome === "planned" ? dueAt : jobId))).toEqual([
    ...runs.map(({ id }) => id),
    "2999-01-01T08:00:00.000Z",
    "2999-01-02T08:00:00.000Z",
  ]);
  const { next } = await node.get(`${path}&limit=1`);
  expect(await node.get(`${path}&cursor=${next}`)).toMatchObject({
    items: Array(3).fill({ rule: "dense" }),
    truncated: ["dense"],
    next: null,
  });

  const page = await node.get("/rules/ahead/occurrences?limit=1");
  expect(await node.get(`/rules/ahead/occurrences?cursor=${page.next}`)).toMatchObject({
    items: [{ jobId: runs[0].id }],
    next: null,
  });
});

test("the command line lists, explains, runs and disables a rule", async () => {
  await addRule(node, "nightly", { ...never, confirm: true, timeZone: "Europe/Prague", task: echo });
  const [list, times, why, unasked] = await Promise.all([
    cli("rules"),
    cli("rules", "preview", "nightly", "--count", "2"),
    cli("rules", "why", "nightly"),
    cli("rules", "run", "nightly"),
  ]);
  expect(list.stdout).toMatch(/nightly +- +enabled +2999-01-01T07:00:00Z +- +daily, 08:00/);
  expect(times.stdout).toMatch(/Tue 2999-01-01 08:00:00 +2999-01-01T07:00:00Z\nWed/);
  expect(why.stdout).toContain("It is valid from");
  expect([unasked.code, unasked.stderr, await jobsOf(node, "nightly")]).toEqual([
    1,
    expect.stringContaining("--yes"),
    [],
  ]);
  expect((await cli("rules", "run", "nightly", "--yes")).stdout).toContain((await jobsOf(node, "nightly"))[0].id);
  const [history, disabled] = await Promise.all([
    cli("rules", "history", "nightly"),
    cli("rules", "disable", "nightly"),
  ]);
  expect([history.stdout, disabled.stdout]).toEqual([
    expect.stringMatching(/started +manual/),
    "Rule nightly is disabled.\n",
  ]);
});

test("the command line previews a file before it is saved, and imports a calendar", async () => {
  writeFiles(node.folder, {
    "days.ics": ICS,
    "new.yaml":
      "kind: rule\nname: new\nspec: {schedule: {type: daily, from: 8:00}, calendars: [days], task: {activity: core.echo}}",
  });
  expect((await cli("calendars", "import", "days", "days.ics")).code).toBe(0);
  const [days, times] = await Promise.all([
    cli("calendars", "days", "days", "--year", "2027"),
    cli("rules", "preview", "--file", "new.yaml", "--after", "2027-07-02T12:00", "--count", "1"),
  ]);
  expect([days.stdout, times.stdout]).toEqual(["2027-07-03\n", expect.stringContaining("2027-07-04T08:00:00Z")]);
});

test("an imported crontab can be applied, and its rule runs the command with its variables and input", async () => {
  const crontab =
    'WHO=world\nPGPASSWORD=open sesame\n@daily cat - && echo "$WHO" && printf "$PGPASSWORD" | wc -c%hello\n';
  const { stdout } = await millrace(["import", "crontab"], { stdin: crontab });
  writeFiles(node.folder, { "cron.yaml": stdout, "services/sh": '#!/bin/sh\nexec /bin/sh "$@"\n' });
  chmodSync(join(node.folder, "services/sh"), 0o755);
  expect((await cli("apply", "cron.yaml")).code).toBe(0);
  const { output } = await node.reach((await node.post("/rules/cron-cat/run")).id, "succeeded");
  expect(output.stdout).toBe("hello\nworld\n11\n");
  expect((await node.request("GET", "/rules/cron-cat")).text).not.toContain("sesame");
});
