import { setTimeout as sleep } from "node:timers/promises";
import { input } from "./input.js";
import { cpuOf } from "./memory.js";
import { percentile } from "./statistics.js";

const ZONES = ["Europe/Warsaw", "America/New_York", "Asia/Tokyo", "UTC"];
const PERIOD = 15_000;
const task = { activity: "bench.noop", input: input(0) };

async function saveRules({ call }, count, specOf) {
  const lanes = Array.from({ length: 32 }, async (_, lane) => {
    for (let n = lane; n < count; n += 32) await call("PUT", `/rules/r${n}`, { task, ...specOf(n) });
  });
  await Promise.all(lanes);
}

async function until(isDone) {
  while (!(await isDone())) await sleep(100);
}

export const ruleMeasures = {
  async "rules-idle"(subject, { rules, idle }) {
    const schedules = (n) => [
      { type: "daily", from: `${n % 24}:00`, workingDays: true },
      { type: "monthly", businessDays: [-1], from: "18:00" },
      { type: "cron", expression: `${n % 60} 8 * * 1-5` },
      { type: "rrule", rule: "FREQ=MONTHLY;BYDAY=2TU" },
      { type: "continuous", every: "1h" },
    ];
    const validFrom = new Date(Date.now() + 86_400_000).toISOString();
    await saveRules(subject, rules, (n) => ({ schedule: schedules(n)[n % 5], timeZone: ZONES[n % 4], validFrom }));
    await subject.resume();
    // The collector tidies up after the saving for a while.
    await sleep(idle * 1000);
    const [before, began] = [cpuOf(subject.pids), performance.now()];
    await sleep(idle * 1000);
    return { rulesIdle: (100 * (cpuOf(subject.pids) - before)) / (performance.now() - began) };
  },

  async "rules-crowd"(subject, { rules }) {
    await subject.resume();
    // A calendar holds them back for as long as the saving takes.
    const [from, to] = [-1, 2].map((days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10));
    await subject.call("PUT", "/calendars/closed", { dates: [{ from, to }] });
    const schedule = { type: "cron", expression: `*/${PERIOD / 1000} * * * * *` };
    await saveRules(subject, rules, () => ({ schedule, calendars: ["closed"] }));
    const dueAt = (Math.ceil(Date.now() / PERIOD) + 1) * PERIOD;
    await sleep(dueAt - PERIOD + 100 - Date.now());
    await subject.call("PUT", "/calendars/closed", {});
    await sleep(dueAt - Date.now());
    let counted = 0;
    // Each answer follows a commit, so this is late by up to the pause between two.
    for (; counted < rules; await sleep(20)) counted = (await subject.counts()).all;
    const rulesCrowd = Date.now() - dueAt;
    if (counted !== rules) throw new Error(`${rules} rules made ${counted} jobs`);
    return { rulesCrowd };
  },

  async "rules-lone"(subject, { samples }) {
    await subject.resume();
    const calls = Math.min(samples, 20);
    const validFrom = new Date(Date.now() + 2000).toISOString();
    const schedule = { type: "continuous", every: "1s", calls };
    await saveRules(subject, 1, () => ({
      schedule,
      validFrom,
      overlap: "allow",
      task: { activity: "bench.lateness" },
    }));
    await sleep(1500 + calls * 1000);
    await until(async () => (await subject.counts()).succeeded >= calls);
    const delays = (await subject.call("GET", "/jobs?rule=r0")).items.map(({ output }) => output);
    return { rulesLone: percentile(delays, 0.5), rulesLoneWorst: Math.max(...delays) };
  },
};
