import { type JobState, JobView } from "@millrace/sdk/api";
import { z } from "zod";
import type { BulkAction } from "../../kernel/jobs/jobs.ts";
import { jobView } from "../../kernel/jobs/views.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { parseOrRefuse } from "../../kernel/refusal.ts";
import { json, noContent, type Route, route } from "../route.ts";
import { JobFilter, jobIdOf } from "./job-parameters.ts";

const Correction = z
  .strictObject({
    input: z.unknown().optional().describe("Replaces the job's input"),
    forgetSteps: z.boolean().optional().describe("Run again the steps whose results were saved"),
  })
  .prefault({});

export function jobActionRoutes({ jobs }: Kernel): Route[] {
  function byFilter(action: BulkAction, summary: string, states: [JobState, ...JobState[]]): Route {
    const Filter = JobFilter.extend({ state: z.enum(states) });
    return route({
      method: "post",
      path: `/jobs/${action}`,
      id: `${action}Jobs`,
      summary,
      body: Filter,
      answers: { 200: { description: "How many jobs it was done to", schema: z.object({ count: z.int() }) } },
      handle: async ({ body }) => json({ count: await jobs.actOnAll(action, parseOrRefuse(Filter, body ?? {})) }),
    });
  }

  return [
    route({
      method: "post",
      path: "/jobs/{id}/cancel",
      id: "cancelJob",
      summary: "Cancel a job, and wait until it has stopped",
      answers: { 200: { description: "The job", schema: JobView } },
      handle: async ({ c }) => json(jobView(await jobs.cancel(jobIdOf(c)))),
    }),
    route({
      method: "post",
      path: "/jobs/{id}/retry",
      id: "retryJob",
      summary: "Run a job again that is broken, cancelled or awaiting a retry",
      body: Correction,
      answers: { 200: { description: "The job", schema: JobView } },
      handle: async ({ c, body }) => json(jobView(await jobs.retry(jobIdOf(c), parseOrRefuse(Correction, body)))),
    }),
    route({
      method: "delete",
      path: "/jobs/{id}",
      id: "removeJob",
      summary: "Remove a job that has ended, with its attempts and its log",
      answers: { 204: { description: "Removed" } },
      handle: ({ c }) => jobs.remove(jobIdOf(c)).then(noContent),
    }),
    byFilter("retry", "Retry all jobs that match a filter", ["broken", "cancelled"]),
    byFilter("cancel", "Cancel all jobs that match a filter", ["scheduled", "queued", "running", "broken"]),
    byFilter("remove", "Remove all jobs that match a filter", ["succeeded", "broken", "cancelled"]),
  ];
}
