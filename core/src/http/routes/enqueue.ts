import { Accepted, JobView } from "@millrace/sdk/api";
import { isFields } from "@millrace/sdk/json";
import { z } from "zod";
import { milliseconds } from "../../kernel/duration.ts";
import { JobOptions, JobRequest } from "../../kernel/jobs/admission.ts";
import { jobView } from "../../kernel/jobs/views.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { parseOrRefuse, Refusal } from "../../kernel/refusal.ts";
import { integerParameter, json, type Route, type RouteRequest, route, STARTERS } from "../../routing/route.ts";
import { IDEMPOTENCY_KEY, keyInHeader, TRACE_HEADERS, Wait, withKeyOf, withTraceOf } from "../../routing/starting.ts";
import { ENDED, stateOf } from "../../store/records.ts";

const MAX_BATCH = 10_000;

// Not z.array, which would copy a list of millions before its length is refused.
const Batch = z.strictObject({ jobs: z.custom<unknown[]>(Array.isArray, "must be a list of jobs") });
const answers = {
  200: { description: "With `wait`: the job has ended", schema: JobView },
  202: { description: "The job is on disk", schema: Accepted },
};

export function enqueueRoutes({ jobs }: Kernel): Route[] {
  async function enqueue(
    { c, caller, audit, readmit }: RouteRequest,
    request: unknown,
    wait: string | undefined,
  ): Promise<Response> {
    const accepted = await jobs.enqueue(withKeyOf(c, request), withTraceOf(c, caller));
    if (caller.signedIn) audit({ target: `/jobs/${accepted.id}`, after: { activity: activityOf(request) } });
    if (wait === undefined) return json(accepted, 202);
    await jobs.ends.until(Number(accepted.id), milliseconds(wait), c.req.raw.signal);
    // The job is accepted whatever happens to this read, and an error would make the caller send it again.
    const job = await readmit()
      .then(() => jobs.get(Number(accepted.id)))
      .catch(() => undefined);
    if (job && ENDED.includes(job.stage)) return json(jobView(job));
    return json({ id: accepted.id, state: job ? stateOf(job) : accepted.state }, 202);
  }

  return [
    route({
      method: "post",
      path: "/jobs",
      id: "enqueueJob",
      roles: STARTERS,
      audited: false,
      summary: "Enqueue a job",
      query: Wait,
      headers: { ...IDEMPOTENCY_KEY, ...TRACE_HEADERS },
      body: JobRequest,
      answers,
      handle: (request) => enqueue(request, request.body ?? {}, request.query.wait),
    }),
    route({
      method: "post",
      path: "/activities/{name}/jobs",
      id: "enqueueInput",
      roles: STARTERS,
      audited: false,
      summary: "Enqueue a job whose input is the whole body",
      query: Wait.extend({
        ...JobOptions.shape,
        priority: integerParameter(JobOptions.shape.priority.unwrap()).optional(),
      }),
      headers: { ...IDEMPOTENCY_KEY, ...TRACE_HEADERS },
      body: z.unknown(),
      answers,
      handle(request) {
        const { wait, ...options } = request.query;
        return enqueue(request, { ...options, activity: request.c.req.param("name"), input: request.body }, wait);
      },
    }),
    route({
      method: "post",
      path: "/jobs/batch",
      id: "enqueueJobs",
      roles: STARTERS,
      audited: false,
      summary: "Enqueue many jobs, all or none",
      headers: {
        "Idempotency-Key": "Gives each job that has no key of its own the key `<this>:<index>`",
        ...TRACE_HEADERS,
      },
      body: z.strictObject({ jobs: z.array(JobRequest).max(MAX_BATCH) }),
      answers: { 202: { description: "The jobs are on disk", schema: z.object({ ids: z.array(z.string()) }) } },
      async handle({ c, caller, body, audit }) {
        const requests = parseOrRefuse(Batch, body ?? {}).jobs;
        if (requests.length > MAX_BATCH) {
          const message = `a batch takes at most ${MAX_BATCH} jobs, not ${requests.length}. Split it.`;
          throw new Refusal("too-large", `jobs: ${message}`, [{ field: "jobs", message }]);
        }
        const key = keyInHeader(c);
        const keyed =
          key === undefined
            ? requests
            : requests.map((job, index) => (isFields(job) ? { idempotencyKey: `${key}:${index}`, ...job } : job));
        const ids = await jobs.enqueueAll(keyed, withTraceOf(c, caller));
        if (caller.signedIn) audit({ after: { activities: [...new Set(requests.map(activityOf))], ids } });
        return json({ ids }, 202);
      },
    }),
  ];
}

const activityOf = (admitted: unknown): string => (admitted as { activity: string }).activity;
