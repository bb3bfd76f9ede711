import { AttemptView, JobView, LogLine, Why } from "@millrace/sdk/api";
import { z } from "zod";
import { milliseconds } from "../../kernel/duration.ts";
import { type AttemptRecord, attemptView, currentAttempt, jobView, logLineView } from "../../kernel/jobs/views.ts";
import { explain } from "../../kernel/jobs/why.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { keysetPage, Paging, pageSchema, ShortPaging } from "../paging.ts";
import { json, type Route, route } from "../route.ts";
import { JobFilter, jobIdOf, Wait } from "./job-parameters.ts";

export function jobRoutes({ jobs, store, queues, membership }: Kernel): Route[] {
  return [
    route({
      method: "get",
      path: "/jobs",
      id: "listJobs",
      summary: "List jobs, newest first",
      query: Paging.extend(JobFilter.shape),
      answers: { 200: { description: "A page of jobs", schema: pageSchema(JobView) } },
      async handle({ query: { limit, cursor, ...filter } }) {
        return json(keysetPage(await jobs.list(filter, limit + 1, cursor), limit, ({ id }) => id, jobView));
      },
    }),
    route({
      method: "get",
      path: "/jobs/{id}",
      id: "getJob",
      summary: "Read a job",
      query: Wait,
      answers: { 200: { description: "The job", schema: JobView } },
      async handle({ c, query: { wait } }) {
        if (wait !== undefined) await jobs.ends.until(jobIdOf(c), milliseconds(wait), c.req.raw.signal);
        return json(jobView(await jobs.get(jobIdOf(c))));
      },
    }),
    route({
      method: "get",
      path: "/jobs/{id}/attempts",
      id: "listAttempts",
      summary: "List a job's attempts, newest first",
      query: Paging,
      answers: { 200: { description: "A page of attempts", schema: pageSchema(AttemptView) } },
      async handle({ c, query: { limit, cursor } }) {
        const job = await jobs.get(jobIdOf(c));
        const current = cursor === undefined ? currentAttempt(job) : undefined;
        const earlier: AttemptRecord[] = await store.listAttempts(job.id, limit + 1, current?.fence ?? cursor);
        return json(keysetPage(current ? [current, ...earlier] : earlier, limit, ({ fence }) => fence, attemptView));
      },
    }),
    route({
      method: "get",
      path: "/jobs/{id}/logs",
      id: "listLogLines",
      summary: "List the log lines of a job's attempts",
      query: ShortPaging.extend({ order: z.enum(["newest", "oldest"]).default("newest").describe("Which come first") }),
      answers: { 200: { description: "A page of lines", schema: pageSchema(LogLine) } },
      async handle({ c, query: { limit, cursor, order } }) {
        const { id } = await jobs.get(jobIdOf(c));
        const lines = await store.listLogs(id, {
          order: order === "oldest" ? "asc" : "desc",
          limit: limit + 1,
          past: cursor,
        });
        return json(keysetPage(lines, limit, (line) => line.id, logLineView));
      },
    }),
    route({
      method: "get",
      path: "/jobs/{id}/why",
      id: "explainJob",
      summary: "Say why a job is not running",
      answers: { 200: { description: "The reason, and a sentence with the particulars", schema: Why } },
      async handle({ c }) {
        const job = await jobs.get(jobIdOf(c));
        return json(await explain(job, { store, spec: queues.find(job.queue)?.spec, nodes: await membership.nodes() }));
      },
    }),
  ];
}
