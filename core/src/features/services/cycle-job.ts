import type { JobWithTerms } from "../../kernel/jobs/terms.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { SYSTEM_QUEUE } from "../../kernel/queues/names.ts";
import { WATCHER } from "./names.ts";
import { LAUNCH } from "./spec.ts";
import type { Service } from "./tree.ts";

const ENDLESS = { name: "endless" };

function workOf({ tasks }: Kernel, { sid, spec, system, managed }: Service): JobWithTerms {
  const { activity, input, context, launcher, args = [] } = spec;
  if (managed) return managed.job();
  const endless = !system && spec.every === undefined;
  if (activity !== undefined) return tasks.jobOf({ activity, input, context }, endless ? { driver: ENDLESS } : {});
  return tasks.jobOf({ activity: LAUNCH, input: { service: sid, launcher, args } });
}

/** Throws a Refusal if the service can no longer run. A failed cycle is not retried: the next takes its place. */
export function jobOfCycle(kernel: Kernel, service: Service): JobWithTerms {
  const job = workOf(kernel, service);
  const origin = { ...job.terms?.origin, service: service.sid };
  return {
    ...job,
    queue: SYSTEM_QUEUE,
    place: undefined,
    watchers: [WATCHER],
    kept: !service.system,
    terms: { ...job.terms, origin, retry: { attempts: 1 }, timeout: null, rollingLog: true },
  };
}
