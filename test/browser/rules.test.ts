import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { shareNode } from "../support/node.ts";
import { writeFiles } from "../support/project.ts";
import { newToken } from "../support/visitor.ts";
import {
  expectAccessible,
  expectReadOnly,
  faultAt,
  field,
  PHONE,
  press,
  region,
  shareBrowser,
  shows,
} from "./chromium.ts";
import { files } from "./shop.ts";

const node = await shareNode(afterAll, { files });
const open = await shareBrowser();

const echo = { activity: "core.echo" };
const far = { type: "once", at: "2999-01-01T08:00" };
const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();
const timesIn = (locator) => locator.locator("time").evaluateAll((all) => all.map((time) => time.dateTime));
const day = (page, date) => page.locator(`button[value="${date}"]`);

async function save(page, version = 1) {
  await press(page, "Save");
  await shows(page.locator("main"), `Saved as version ${version}`);
}

test("an operator builds a third-Sunday rule with a holiday calendar, and sees its runs before saving", async () => {
  const page = await open(node, { timezoneId: "Europe/London" });
  await follow(page, "Calendars");
  await follow(page, "New calendar");
  await field(page, "Name").fill("holidays");
  await field(page, "Country").selectOption({ label: "Poland" });
  await page.goto(`${node.url}/#/calendars/_new?year=2101`);
  // Easter Sunday, and the third of its month.
  await eventually(async () => expect(await day(page, "2101-04-17").getAttribute("aria-pressed")).toBe("true"));
  await day(page, "2101-02-20").click();
  await expectAccessible(page);
  await save(page);

  await follow(page, "Rules");
  await follow(page, "New rule");
  await field(page, "Name").fill("price-lists");
  await field(page, "Type").selectOption("Monthly");
  await field(page, "On").selectOption("Weekdays");
  await field(page, "Third").check();
  await field(page, "Sun").check();
  await field(page, "At").fill("6:30");
  await field(page, "Time zone").fill("Europe/Warsaw");
  await field(page, "Valid from").fill("2101-01-01");
  const preview = region(page, "Next runs");
  await shows(preview, /third Sunday, monthly, 06:30.*Feb 20, 2101, 05:30 \(06:30 Europe\/Warsaw\)/);
  await field(page, "holidays").check();
  const runs = ["2101-01-16T05:30:00.000Z", "2101-03-20T05:30:00.000Z", "2101-05-15T04:30:00.000Z"];
  await eventually(async () => expect((await timesIn(preview)).slice(0, 3)).toEqual(runs));
  await field(page, "Activity").fill("core.echo");
  await expectAccessible(page);
  await press(page, "Save");

  await shows(region(page, "Details"), /third Sunday, monthly, 06:30.*holidays/);
  await eventually(async () => expect((await timesIn(region(page, "Next runs"))).slice(0, 3)).toEqual(runs));
  expect((await node.get("/rules/price-lists")).spec).toMatchObject({
    schedule: { type: "monthly", weekdays: ["sun"], weeks: [3], from: "06:30" },
    calendars: ["holidays"],
  });
  await page.goto(`${node.url}/#/rules`);
  await field(page, "Language").selectOption("cs");
  await shows(page.locator("main"), "3. neděle, měsíčně");
});

test("a calendar takes ranges by keyboard and an iCalendar file, and says what is wrong with a bad one", async () => {
  await node.put("/calendars/closed", { dates: [{ from: "2028-02-27", to: "2028-03-01" }] });
  const page = await open(node, { route: "/calendars/closed?year=2028", expected: /422/ });
  await day(page, "2028-02-28").focus();
  for (const key of ["ArrowRight", "Enter", "ArrowDown", "Enter", "ArrowDown", "Shift+Enter"])
    await page.keyboard.press(key);
  const upload = (text) =>
    field(page, "iCalendar file").setInputFiles({
      name: "a.ics",
      mimeType: "text/calendar",
      buffer: Buffer.from(text),
    });
  await upload("no calendar");
  await shows(region(page, "Days off"), /ics: /);
  await upload(
    "\uFEFFBEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART;VALUE=DATE:20200703\nRRULE:FREQ=YEARLY\nEND:VEVENT\nEND:VCALENDAR\n",
  );
  await shows(region(page, "Days off"), "12 days off");
  await field(page, "Its own weekend").check();
  await field(page, "Sat").uncheck();
  await save(page, 2);
  expect((await node.get("/calendars/closed")).spec).toMatchObject({
    dates: [{ from: "2028-02-27", to: "2028-02-28" }, "2028-03-01", { from: "2028-03-07", to: "2028-03-14" }],
    weekend: ["sun"],
  });
  expect((await node.get("/calendars/closed/days?year=2030")).days).toEqual(["2030-07-03"]);
});

test("an operator runs a rule that asks for confirmation, disables it, and finds its broken run on the start page", async () => {
  const task = { activity: "shop.complain", input: { text: "no rate" } };
  await node.put("/rules/rates", { group: "<b>finance</b>", confirm: true, schedule: far, task });
  const page = await open({ ...node, token: (await newToken(node, "operator")).token }, { route: "/rules" });
  await press(page, "Run rates");
  await shows(page.getByRole("dialog"), "asks for confirmation");
  expect((await node.get("/jobs?rule=rates")).items).toEqual([]);
  await press(page, "Confirm and run");
  await shows(region(page, "<b>finance</b>"), /rates.*Broken/);
  await press(page, "With errors");
  await eventually(async () => expect(await page.locator("tbody tr").count()).toBe(1));

  await follow(page, "Start");
  await shows(region(page, "Needs attention"), "The last run of the rule rates broke");
  await page.goto(`${node.url}/#/rules/rates`);
  await shows(region(page, "Newest occurrences"), /Broken.*By hand/);
  await press(page, "Disable");
  await shows(region(page, "Why it is not running"), "runs only by hand");
  await press(page, "Enable");
  await shows(region(page, "Why it is not running"), /waits for its time.*2999/);
});

test("the preview of a saved rule counts its interval from where the rule does, and a fault is shown at its field", async () => {
  const { status } = await node.put("/rules/paced", { schedule: { type: "continuous", every: "100d" }, task: echo });
  const page = await open(node, { route: "/rules/paced/definition", expected: /422/ });
  const next = new Date(Date.parse(status.validFrom) + 100 * 86_400_000).toISOString();
  await eventually(async () => expect((await timesIn(region(page, "Next runs")))[0]).toBe(next));
  await page.getByText("A year ahead").click();
  await shows(region(page, "Next runs"), "3 runs");

  await field(page, "Type").selectOption("Cron");
  await field(page, "Expression").fill("0 0 30 2 *");
  await shows(region(page, "Next runs"), "It would never run");
  await field(page, "Expression").fill("0 25 * * *");
  await press(page, "Save");
  await faultAt(field(page, "Expression"), /hour/);
});

test("the editor shows the files that match as one types, and a processed file that is forgotten runs again", async () => {
  const given = { "20270105_a.csv": "a", "20270105_a.csv.ok": "", "20270106_<i>.csv": "b", "notes.txt": "c" };
  writeFiles(join(node.folder, "inbox"), given);
  await node.put("/rules/import", { schedule: far, task: echo });
  const page = await open(node, { route: "/rules/import/definition" });
  const matches = region(page, "Files that match now");
  await field(page, "Wait for files").check();
  await field(page, "Folder").fill("inbox");
  await shows(matches, "notes.txt");
  await field(page, "Pattern").fill("(?<day>\\d{8})_.*\\.csv");
  await field(page, "Semaphore").fill(".ok");
  await field(page, "A set for each group").check();
  await shows(matches, /1 complete set 2 files.*day=20270105.*Ready.*20270106_<i>.csv.*has no semaphore/);
  await save(page, 2);

  await follow(page, "Processed files");
  for (const runs of [1, 2]) {
    await shows(page.locator("main"), "It has taken no file yet");
    await press(page, "Run…");
    await press(page, "Run now");
    await shows(page.getByRole("table"), /20270105_a.csv.*Succeeded/);
    expect((await node.get("/jobs?rule=import")).items).toHaveLength(runs);
    await press(page, "Forget 20270105_a.csv");
    await press(page, "Forget the file");
  }
});

test("the schedule has planned runs by day, week and month in the viewer's zone, and past skips with their reasons", async () => {
  const schedule = { type: "weekly", weekdays: ["mon"], from: "20:00" };
  await node.put("/rules/weekly", { group: "planned", validFrom: "2200-01-01", schedule, task: echo });
  const page = await open(node, {
    route: "/schedule?view=month&date=2200-01-15&group=planned",
    timezoneId: "Asia/Tokyo",
  });
  const listed = (count) =>
    eventually(async () => expect(await timesIn(region(page, "Occurrences"))).toHaveLength(count));
  await listed(4);
  await press(page, "Week");
  await listed(1);
  await shows(region(page, "Occurrences"), /Tue, Jan 14, 2200, 05:00 \(Mon, Jan 13, 2200, 20:00 UTC\)weeklyPlanned/);
  await page.getByTitle("Monday, January 13, 2200").click();
  await shows(page.locator("main"), "No rule is due");
  await follow(page, "Later");
  await listed(1);

  const busy = { type: "continuous", every: "100ms", calls: 4 };
  await node.put("/rules/busy", { schedule: busy, overlap: "skip", task: { activity: "shop.pack" } });
  const { dueAt } = await eventually(async () => {
    const [newest] = (await node.get("/rules/busy/occurrences")).items;
    expect(newest.outcome).toBe("skipped");
    return newest;
  });
  const date = new Date(dueAt).toLocaleDateString("sv", { timeZone: "Asia/Tokyo" });
  await page.goto(`${node.url}/#/schedule?rule=busy&date=${date}`);
  await press(page, "Skipped");
  await shows(region(page, "Occurrences"), /busySkippedThe run before had not ended/);
  await expectAccessible(page);
});

test("on a phone, in the dark and in Slovak, a viewer reads rules and calendars, and is offered no change", async () => {
  await node.put("/calendars/seen", { country: "SK", dates: ["2101-03-03"] });
  const schedule = { type: "monthly", days: [1], from: "08:00" };
  await node.put("/rules/seen", {
    schedule,
    calendars: ["seen"],
    files: { paths: [{ directory: "." }] },
    task: { ...echo, input: "private" },
  });
  const page = await open({ ...node, token: (await newToken(node, "viewer")).token }, { ...PHONE, locale: "sk-SK" });
  const pages = {
    "/rules": "mesačne",
    "/rules/seen": "Podrobnosti",
    "/rules/seen/definition": "Rok dopredu",
    "/schedule?view=month&date=2101-03-01": "V pláne",
    "/calendars/seen?year=2101": /1\d voľných dní/,
  };
  await expectReadOnly(page, pages);
});
