import { execSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { input } from "./input.js";
import { cpuOf } from "./memory.js";

const BATCH = Array.from({ length: 1000 }, (_, at) => input(at));
/** So that a drift in the machine's speed, or the growth of the table, reaches both sides alike. */
const TURNS = ["closed", "open", "open", "closed"];

/** Keeps the node as busy as it can be, and gives its milliseconds of CPU for each job. */
async function flood(subject, seconds) {
  const [before, cpu, end] = [(await subject.counts()).succeeded, cpuOf(subject.pids), Date.now() + seconds * 1000];
  for (;;) {
    const { all, succeeded } = await subject.counts();
    if (Date.now() > end && succeeded === all) return (cpuOf(subject.pids) - cpu) / (succeeded - before);
    await (Date.now() < end && all - succeeded < 10_000 ? subject.addBatch(BATCH) : sleep(20));
  }
}

/** Ten jobs a second already make a page ask as often as it ever does. Gives the node's CPU, in % of a core. */
async function trickle(subject, seconds) {
  const [cpu, began] = [cpuOf(subject.pids), performance.now()];
  for (let job = 0; job < seconds * 10; job++) await Promise.all([subject.addBatch([input(job)]), sleep(100)]);
  return (100 * (cpuOf(subject.pids) - cpu)) / (performance.now() - began);
}

function watchStalls() {
  window.longest = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) window.longest = Math.max(window.longest, duration);
  }).observe({ type: "longtask" });
}

export async function page(subject, { seconds }) {
  const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    const tab = await browser.newPage();
    const sums = { closed: { flood: 0, trickle: 0 }, open: { flood: 0, trickle: 0 } };
    let pageStall = 0;
    await subject.resume();
    await flood(subject, seconds);
    for (const turn of TURNS) {
      await tab.goto("about:blank");
      if (turn === "open") {
        await tab.goto(subject.signInLink);
        await tab.locator("table.jobs").waitFor();
      }
      await tab.evaluate(watchStalls);
      sums[turn].flood += await flood(subject, 2 * seconds);
      pageStall = Math.max(pageStall, await tab.evaluate(() => window.longest));
      sums[turn].trickle += await trickle(subject, 3 * seconds);
    }
    const { open, closed } = sums;
    return {
      pageFlood: 100 * (open.flood / closed.flood - 1),
      pageCpu: (open.trickle - closed.trickle) / 2,
      pageStall,
    };
  } finally {
    await browser.close();
  }
}
