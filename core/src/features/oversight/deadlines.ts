import type { SystemCycle, SystemService } from "../services/index.ts";
import { type Expectation, judgeExpectations, type Standing } from "./expectations.ts";
import type { OversightParts } from "./parts.ts";

const SID = "deadlines";
const OF_RULES = ["success-overdue", "success-due"] as const;
/** Jobs' deadlines are looked at on whole seconds, so that a stream of them makes a cycle a second at most. */
const TICK = 1000;

export function deadlines(
  { kernel, store, services }: OversightParts,
  expectations: () => Promise<Expectation[]>,
): SystemService {
  const { clock, events } = kernel;
  let expecting = false;
  events.on("changed", ({ what }) => (what === "deadlines" || (what === "rules" && expecting)) && services.wake(SID));
  events.on("definition-live", ({ kind }) => kind === "rule" && services.wake(SID));

  async function ofRules(): Promise<Standing> {
    const all = await expectations();
    expecting = all.length > 0;
    const standing = judgeExpectations(all, clock.now());
    if (standing.until < Infinity) services.wake(SID, standing.until);
    return standing;
  }

  async function jobsAreDue(): Promise<boolean> {
    const at = Math.ceil(((await store.nextDeadlineLook()) ?? Infinity) / TICK) * TICK;
    if (at <= clock.now()) return true;
    if (at < Infinity) services.wake(SID, at);
    return false;
  }

  async function hasWork(): Promise<boolean> {
    if (await jobsAreDue()) return true;
    const standing = await ofRules();
    const changes = await Promise.all(OF_RULES.map((kind) => store.alertChanges(kind, standing[kind])));
    return changes.some(({ raise, resolve }) => raise.length + resolve.length > 0);
  }

  async function run({ signal, progress }: SystemCycle): Promise<object> {
    const found = { near: 0, missed: 0 };
    const round = clock.now();
    while (!signal.aborted) {
      const { looked, near, missed } = await store.checkDeadlines(round);
      if (looked === 0) break;
      found.near += near;
      found.missed += missed;
    }
    const standing = await ofRules();
    for (const { key } of standing["success-overdue"])
      await store.resolveAlert({ kind: "success-due", key }, { quietly: true });
    for (const kind of OF_RULES) await store.settleAlerts(kind, standing[kind]);
    const overdueRules = standing["success-overdue"].length;
    progress(
      `${found.near} jobs are near their deadline, ${found.missed} missed it, ${overdueRules} rules are overdue`,
    );
    // Sets the next waking.
    services.wake(SID);
    return { ...found, overdueRules };
  }

  return {
    sid: SID,
    title: { en: "Deadlines", cs: "Termíny", sk: "Termíny" },
    description: {
      en: "Warns before and after a job, a flow or a rule misses its deadline",
      cs: "Varuje před termínem úlohy, toku nebo pravidla a po jeho zmeškání",
      sk: "Varuje pred termínom úlohy, toku alebo pravidla a po jeho zmeškaní",
    },
    every: "30s",
    hasWork,
    run,
  };
}
