import { JobView } from "@millrace/sdk/api";
import { z } from "zod";
import { BULK_FILTERS } from "../../kernel/jobs/filter.ts";
import type { BulkAction } from "../../kernel/jobs/jobs.ts";
import { jobView } from "../../kernel/jobs/views.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { parseOrRefuse } from "../../kernel/refusal.ts";
import { jobIdOf } from "../../routing/job-id.ts";
import { json, noContent, OPERATORS, type Route, type RouteRequest, route } from "../../routing/route.ts";
import type { JobRecord } from "../../store/jobs/find.ts";

const Correction = z
  .strictObject({
    input: z.unknown().optional().describe("Replaces the job's input"),
    forgetSteps: z.boolean().optional().describe("Run again the steps whose results were saved"),
  })
  .prefault({});

export function jobActionRoutes({ jobs }: Kernel): Route[] {
  function byFilter(action: BulkAction, summary: string): Route {
    const Filter = BULK_FILTERS[action];
    return route({
      method: "post",
      path: `/jobs/${action}`,
      id: `${action}Jobs`,
      roles: OPERATORS,
      summary,
      body: Filter,
      answers: { 200: { description: "How many jobs it was done to", schema: z.object({ count: z.int() }) } },
      handle: async ({ body, audit }) => {
        const filter = parseOrRefuse(Filter, body ?? {});
        const count = await jobs.actOnAll(action, filter);
        audit({ before: filter, after: { count } });
        return json({ count });
      },
    });
  }

  /** Acts on one job, and tells the audit its state before and after; its input too, if that was changed. */
  async function onJob(
    { c, audit }: RouteRequest,
    act: (id: number) => Promise<JobRecord | undefined>,
  ): Promise<Response> {
    const before = await jobs.get(jobIdOf(c));
    const after = await act(before.id);
    const brief = (job: JobRecord): object => {
      const { activity, state, input } = jobView(job);
      return { activity, state, input: after && after.input !== before.input ? input : undefined };
    };
    audit({ before: brief(before), after: after && brief(after) });
    return after ? json(jobView(after)) : noContent();
  }

  return [
    route({
      method: "post",
      path: "/jobs/{id}/cancel",
      id: "cancelJob",
      roles: OPERATORS,
      summary: "Cancel a job, and wait until it has stopped",
      answers: { 200: { description: "The job", schema: JobView } },
      handle: (request) => onJob(request, (id) => jobs.cancel(id)),
    }),
    route({
      method: "post",
      path: "/jobs/{id}/retry",
      id: "retryJob",
      roles: OPERATORS,
      summary: "Run a job again that is broken, cancelled or awaiting a retry",
      body: Correction,
      answers: { 200: { description: "The job", schema: JobView } },
      handle: (request) =>
        onJob(request, (id) => jobs.retry(id, parseOrRefuse(Correction, request.body), request.caller)),
    }),
    route({
      method: "delete",
      path: "/jobs/{id}",
      id: "removeJob",
      roles: OPERATORS,
      summary: "Remove a job that has ended, with its attempts and its log",
      answers: { 204: { description: "Removed" } },
      handle: (request) => onJob(request, (id) => jobs.remove(id).then(() => undefined)),
    }),
    byFilter("retry", "Retry all jobs that match a filter"),
    byFilter("cancel", "Cancel all jobs that match a filter"),
    byFilter("remove", "Remove all jobs that match a filter"),
  ];
}
