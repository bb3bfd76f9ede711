import { milliseconds } from "../../../kernel/duration.ts";
import { SWEEP, sweepIsDue, sweepSome } from "../../../kernel/jobs/retention.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import type { RetentionStep, SystemCycle, SystemService } from "../contract.ts";
import { HOUSEKEEPER } from "../names.ts";

const SHORT_KEEP = 60_000;
/** On a busy node something expires during every commit. So few can wait for the next cycle. */
const FEW_JOBS = 100;

/** Each step has a batch in turn, so that none waits for another's backlog. */
async function removeExpired(
  kernel: Kernel,
  steps: RetentionStep[],
  { signal, progress }: SystemCycle,
): Promise<object> {
  const removed: Record<string, number> = { jobs: 0, idempotencyKeys: 0 };
  const failures: string[] = [];
  const count = (name: string, more: number): void => {
    if (more > 0) removed[name] = (removed[name] ?? 0) + more;
  };

  let sweeping = true;
  const open = new Set(steps);
  while ((sweeping || open.size > 0) && !signal.aborted) {
    if (sweeping) {
      const { jobs, idempotencyKeys } = await sweepSome(kernel);
      count("jobs", jobs);
      count("idempotencyKeys", idempotencyKeys);
      sweeping = jobs + idempotencyKeys > FEW_JOBS;
    }
    for (const step of open) {
      const some = await step
        .removeSome()
        .catch((error: Error) => void failures.push(`${step.name}: ${error.message}`));
      if (some) count(step.name, some);
      else open.delete(step);
    }
    progress(
      `removed ${Object.entries(removed)
        .map(([name, some]) => `${name}: ${some}`)
        .join(", ")}`,
    );
  }

  for (let bytes = 1; bytes > 0 && !signal.aborted; count("bytes", bytes)) bytes = await kernel.store.shrink();
  if (failures.length > 0) throw new Error(`could not remove expired ${failures.join("; ")}`);
  return removed;
}

export function generalMain(kernel: Kernel, steps: RetentionStep[], wake: (sid: string) => void): SystemService {
  const { events, queues, store } = kernel;
  // A queue whose jobs are kept for less than a minute is looked at as often.
  let wokenAt = -Infinity;
  events.on("poll", () => {
    const shortest = queues.all().reduce((least, { spec }) => Math.min(least, milliseconds(spec.keep)), Infinity);
    if (shortest >= SHORT_KEEP || performance.now() - wokenAt < shortest) return;
    wokenAt = performance.now();
    wake(HOUSEKEEPER);
  });

  return {
    sid: HOUSEKEEPER,
    activity: SWEEP,
    title: { en: "Housekeeping", cs: "Úklid", sk: "Upratovanie" },
    description: {
      en: "Removes jobs, logs, occurrences and temporary files that have outlived their time, and gives disk space back.",
      cs: "Maže úlohy, záznamy, výskyty a dočasné soubory, kterým vypršela lhůta, a uvolňuje místo na disku.",
      sk: "Maže úlohy, záznamy, výskyty a dočasné súbory, ktorým uplynula lehota, a uvoľňuje miesto na disku.",
    },
    every: "1m",
    async hasWork() {
      if (await sweepIsDue(kernel)) return true;
      for (const step of steps) if (await step.hasExpired()) return true;
      return store.canShrink();
    },
    run: (cycle) => removeExpired(kernel, steps, cycle),
  };
}
