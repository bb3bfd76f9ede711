import { expect, test } from "vitest";
import { alertView } from "../../core/src/features/oversight/view.ts";
import { conforms, START } from "./subject.ts";

const [HOUR, DAY] = [3_600_000, 86_400_000];
const AUDIENCE = { to: [{ name: "", address: "ops@example.com" }], webhook: true, language: "en", site: "http://m" };
const missing = (key, more = {}) => ({ kind: "file-missing", key, subject: key, link: "#/rules/r", ...more });

const listed = async ({ store }, filter = {}) =>
  (await store.listAlerts(filter, 1000)).reverse().map((alert) => alertView(alert, "en"));
const titles = async (subject, filter = { state: "open" }) => (await listed(subject, filter)).map(({ title }) => title);
const subjects = async ({ store }) =>
  (await store.listMails({}, 100)).reverse().map((mail) => JSON.parse(mail.subject));

async function walk(look, cutoff) {
  for (let past = 0; past !== undefined; ) past = (await look(cutoff, past)).last;
}

conforms((open) => {
  test("an alert is sent once while it lasts, with a note on recovery, and can then be raised anew", async () => {
    const subject = await open();
    const { store } = subject;
    for (const message of ["a", "b\0\ud800"]) {
      await store.raiseAlert(missing("r", { message }));
      await store.issueBulletin(AUDIENCE);
    }
    expect(await listed(subject)).toMatchObject([{ state: "open", message: "b\0\ud800" }]);
    for (let round = 0; round < 2; round++) {
      await store.resolveAlert(missing("r"));
      await store.issueBulletin(AUDIENCE);
    }
    await store.raiseAlert(missing("r"));
    await store.resolveAlert(missing("r"));
    await store.issueBulletin(AUDIENCE);
    expect(await subjects(subject)).toEqual([
      "[Millrace] The rule r is missing a file",
      "[Millrace] Recovered: The rule r is missing a file",
      "[Millrace] The rule r is missing a file (already recovered)",
    ]);
  });

  test("a dismissed alert stays quiet until its count rises, and is sent again a day later at the earliest", async () => {
    const subject = await open();
    const { store, time } = subject;
    const raise = (count) => store.raiseAlert(missing("r", { count })).then(() => store.issueBulletin(AUDIENCE));
    expect(await raise(2)).toBe(1);
    await store.dismissAlert(1);
    expect([await raise(1), await titles(subject)]).toEqual([0, []]);
    expect([await raise(3), (await titles(subject)).length]).toEqual([0, 1]);
    time.now += DAY;
    expect([await raise(3), await raise(4)]).toEqual([0, 1]);
  });

  test("alerts are gathered for two seconds, and after ten bulletins they come once a minute", async () => {
    const { store, time } = await open();
    const waits = [];
    for (let round = 0; round < 12; round++) {
      await store.raiseAlert(missing(`r${round}`));
      waits.push((await store.nextBulletinAt()) - time.now);
      time.now += waits.at(-1);
      await store.issueBulletin(AUDIENCE);
    }
    expect(waits).toEqual([...Array(10).fill(2000), 60_000, 60_000]);
    expect(await store.nextBulletinAt()).toBeUndefined();
  });

  test("broken jobs make one alert for each queue and activity, which recovers once none is left", async () => {
    const subject = await open();
    const { store, add, take, fail } = subject;
    const [only] = await add({ activity: "p.b", terms: { origin: { flow: "f", run: "1" } } }, ...Array(2500).fill({}));
    await add({ queue: "system" });
    await fail([...(await take({ limit: 3000 })), ...(await take({ queue: "system" }))]);
    expect(await store.healthHasChanged()).toBe(true);
    await store.reviewHealth();
    expect(await store.healthHasChanged()).toBe(false);
    expect((await listed(subject)).sort((a, b) => a.count - b.count)).toMatchObject([
      { title: "Broken jobs of p.b: 1", link: `#/jobs/${only}`, message: `#${only} (flow f): no` },
      { title: "Broken jobs of p.a: 2500", link: "#/jobs?state=broken&queue=q&activity=p.a" },
    ]);
    await store.cancel({ id: only });
    await store.cancel({ id: only + 1 });
    await store.reviewHealth();
    expect(await titles(subject)).toEqual(["Broken jobs of p.a: 2499"]);
  });

  test("a dead node's alert outlasts its place in the list, and recovers when the node is back", async () => {
    const subject = await open();
    const { store, join, time } = subject;
    await join("gone", 2);
    await join("n", 1);
    await store.rescue(1, null);
    await store.reviewHealth();
    time.now += 2 * DAY;
    await join("other", 3);
    await store.reviewHealth();
    expect(await titles(subject)).toEqual(["The node gone is dead"]);
    await join("gone", 4);
    await store.reviewHealth();
    expect(await titles(subject)).toEqual([]);
  });

  test("the watchdog reports a job once after three days, and again if it was reopened", async () => {
    const subject = await open();
    const { store, add, time } = subject;
    async function after(days) {
      time.now += days * DAY;
      await walk(store.reportUnfinishedJobs, time.now - 3 * DAY);
      await store.reviewHealth();
      return (await listed(subject)).map(({ state, link }) => `${state} ${link}`);
    }
    const [id] = await add({}, { delay: 100 * DAY }, { queue: "system" });
    expect(await after(2.9)).toEqual([]);
    expect(await after(0.1)).toEqual([`open #/jobs/${id}`]);
    expect(await after(1)).toEqual([`open #/jobs/${id}`]);
    await store.cancel({ id });
    await store.retry({ id });
    expect(await after(1)).toEqual([`resolved #/jobs/${id}`]);
    expect(await after(2)).toEqual([`resolved #/jobs/${id}`, `open #/jobs/${id}`]);
  });

  test("a job that keeps being retried counts from its first attempt, and many jobs make one alert", async () => {
    const subject = await open();
    const { store, add, take, fail, time } = subject;
    await add({ activity: "p.b", terms: { origin: { rule: "nightly" } } });
    await fail(await take(), { retryIn: 10 * DAY });
    await add(...Array(2100).fill({}));
    time.now += 3 * DAY;
    await add({});
    await walk(store.reportUnfinishedJobs, START);
    expect(await titles(subject)).toEqual(["Long unfinished jobs of nightly: 1", "Long unfinished jobs of p.a: 2100"]);
  });

  test("the watchdog reports a mail once after three days, and again if it was reopened", async () => {
    const subject = await open();
    const { store, add, take, succeed, time } = subject;
    const mail = { token: "t", shown: { subject: "s", recipients: ["a@b.c"] }, letter: "{}" };
    await add({});
    await succeed(await take(), { effects: { mail: [mail] } });
    async function after(days) {
      time.now += days * DAY;
      await walk(store.reportUnfinishedMails, time.now - 3 * DAY);
      await store.reviewHealth();
      return (await listed(subject)).map(({ state }) => state);
    }
    expect([await after(2), await after(1), await after(1)]).toEqual([[], ["open"], ["open"]]);
    await store.cancelMail(1);
    await store.retryMail(1);
    expect([await after(1), await after(2)]).toEqual([["resolved"], ["resolved", "open"]]);
  });

  test("a deadline warns before and after, and only the job's success is a recovery", async () => {
    const subject = await open();
    const { store, add, take, succeed, time } = subject;
    const terms = { deadline: START + 8 * HOUR };
    await add({ terms }, { terms, activity: "p.b" });
    async function at(hours) {
      time.now = START + hours * HOUR;
      await store.checkDeadlines(time.now);
      await store.reviewHealth();
      await store.issueBulletin(AUDIENCE);
    }
    await succeed(await take({ activities: ["p.b"] }));
    for (const hours of [6.9, 7, 7.5]) await at(hours);
    expect(await store.nextDeadlineLook()).toBe(terms.deadline);
    for (const hours of [8, 9]) await at(hours);
    await succeed(await take());
    await at(10);
    expect(await subjects(subject)).toEqual([
      "[Millrace] Jobs of p.a near their deadline: 1",
      "[Millrace] Jobs of p.a past their deadline: 1",
      "[Millrace] Recovered: Jobs of p.a past their deadline",
    ]);
    expect(await store.nextDeadlineLook()).toBeUndefined();
  });

  test("a stream of missed deadlines raises ten alerts, and one that counts the rest", async () => {
    const subject = await open();
    const { store, add, time } = subject;
    async function miss(more = {}) {
      await add({ terms: { deadline: time.now + 1 }, ...more });
      time.now += HOUR;
      await store.checkDeadlines(time.now);
    }
    for (let job = 0; job < 14; job++) await miss();
    await miss({ activity: "p.b" });
    const counts = (await listed(subject)).map(({ subject, count }) => `${subject} ${count}`);
    expect(counts).toEqual([...Array(10).fill("p.a 1"), "p.a 4", "p.b 1"]);
  });

  test("a job that succeeded late while nobody looked is still reported", async () => {
    const subject = await open();
    const { store, add, take, succeed, time } = subject;
    await add({ terms: { deadline: START + HOUR } });
    time.now += 2 * HOUR;
    await succeed(await take());
    expect(await store.checkDeadlines(time.now)).toEqual({ looked: 1, near: 0, missed: 1 });
  });

  test("a deferred change makes each batch once, even if its turn is sent twice, and none after a cancel", async () => {
    const { store, add, counts } = await open();
    const upTo = (await add(...Array(2500).fill({}))).at(-1);
    const filter = { state: "queued" };
    const total = await store.countMatching(filter);
    const { id } = await store.addChange({ action: "cancel", total, upTo, caller: "{}", filter: "{}" });
    const take = (after) => store.changeJobs({ change: id, after, upTo }, "cancel", filter);
    await take(0);
    await take(0);
    await take((await store.getChange(id)).past);
    await store.endChange(id);
    await take((await store.getChange(id)).past);
    expect(await store.getChange(id)).toMatchObject({ state: "cancelled", total: 2500, done: 2000 });
    expect(await counts()).toMatchObject({ cancelled: 2000, queued: 500 });
  });

  test("jobs are counted by state and by origin as a change would find them", async () => {
    const { store, add, take } = await open();
    await add({}, {}, { terms: { origin: { rule: "r" } } }, { delay: HOUR, terms: { origin: { rule: "r" } } });
    const [first] = await take({ limit: 2 });
    await store.markRunning([{ ...first, startedAt: START }]);
    const filters = [
      { state: "queued" },
      { state: "running" },
      { state: "queued", rule: "r" },
      { state: "queued", queue: "x" },
    ];
    expect(await Promise.all(filters.map((filter) => store.countMatching(filter)))).toEqual([2, 1, 1, 0]);
  });

  test("old alerts and ended mail are dropped, and a mail's key is free again after that", async () => {
    const subject = await open();
    const { store, add, take, succeed, time } = subject;
    const mail = { token: "t", shown: { subject: "s", recipients: ["a@b.c"] }, letter: "{}" };
    const send = () => add({}, {}).then(async () => succeed(await take(), { effects: { mail: [mail, mail] } }));
    await send();
    await store.raiseAlert(missing("r"));
    time.now += 31 * DAY;
    expect([await store.dropOldMails(30 * DAY), await store.dropOldAlerts(90 * DAY)]).toEqual([0, 0]);
    await store.cancelMail(1);
    await send();
    expect(await store.listMails({}, 9)).toMatchObject([{ state: "cancelled" }]);
    time.now += 60 * DAY;
    expect([await store.dropOldMails(30 * DAY), await store.dropOldAlerts(90 * DAY)]).toEqual([1, 1]);
    await send();
    expect(await store.listMails({}, 9)).toMatchObject([{ state: "pending" }]);
  });
});
