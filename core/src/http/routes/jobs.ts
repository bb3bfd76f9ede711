import { AttemptView, JobView, LogLine, Why } from "@millrace/sdk/api";
import { z } from "zod";
import { type Caller, confinedTo, seesData } from "../../kernel/caller.ts";
import { milliseconds } from "../../kernel/duration.ts";
import { JobFilter } from "../../kernel/jobs/filter.ts";
import {
  type AttemptRecord,
  attemptView,
  currentAttempt,
  jobView,
  logLineView,
  withoutData,
} from "../../kernel/jobs/views.ts";
import { explain, reasonAlone } from "../../kernel/jobs/why.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { jobIdOf } from "../../routing/job-id.ts";
import { keysetPage, Paging, pageSchema, ShortPaging } from "../../routing/paging.ts";
import { EVERY_ROLE, json, type Route, route, STARTERS } from "../../routing/route.ts";
import { Wait } from "../../routing/starting.ts";
import type { JobRecord } from "../../store/jobs/find.ts";

const viewFor =
  (caller: Caller) =>
  (job: JobRecord): JobView =>
    jobView(seesData(caller) ? job : withoutData(job));

export function jobRoutes({ jobs, store, queues, contexts, membership, disk, hold }: Kernel): Route[] {
  return [
    route({
      method: "get",
      path: "/jobs",
      id: "listJobs",
      roles: EVERY_ROLE,
      summary: "List jobs, newest first",
      query: Paging.extend(JobFilter.shape),
      answers: { 200: { description: "A page of jobs", schema: pageSchema(JobView) } },
      async handle({ caller, query: { limit, cursor, ...filter } }) {
        return json(
          keysetPage(await jobs.list(caller, filter, limit + 1, cursor), limit, ({ id }) => id, viewFor(caller)),
        );
      },
    }),
    route({
      method: "get",
      path: "/jobs/{id}",
      id: "getJob",
      roles: EVERY_ROLE,
      summary: "Read a job",
      query: Wait,
      answers: { 200: { description: "The job", schema: JobView } },
      async handle({ c, caller, readmit, query: { wait } }) {
        if (wait === undefined) return json(viewFor(caller)(await jobs.get(jobIdOf(c), caller)));
        // Read first, or the length of the wait would tell of a job that the caller may not see.
        const { id } = await jobs.brief(jobIdOf(c), caller);
        await jobs.ends.until(id, milliseconds(wait), c.req.raw.signal);
        const later = await readmit();
        return json(viewFor(later)(await jobs.get(id, later)));
      },
    }),
    route({
      method: "get",
      path: "/jobs/{id}/attempts",
      id: "listAttempts",
      roles: EVERY_ROLE,
      summary: "List a job's attempts, newest first",
      query: Paging,
      answers: { 200: { description: "A page of attempts", schema: pageSchema(AttemptView) } },
      async handle({ c, caller, query: { limit, cursor } }) {
        const job = await jobs.brief(jobIdOf(c), caller);
        const current = cursor === undefined ? currentAttempt(job) : undefined;
        const earlier: AttemptRecord[] = await store.listAttempts(job.id, limit + 1, current?.fence ?? cursor);
        return json(
          keysetPage(
            current ? [current, ...earlier] : earlier,
            limit,
            ({ fence }) => fence,
            (attempt) => attemptView(seesData(caller) ? attempt : { ...attempt, error: null }),
          ),
        );
      },
    }),
    route({
      method: "get",
      path: "/jobs/{id}/logs",
      id: "listLogLines",
      roles: STARTERS,
      summary: "List the log lines of a job's attempts",
      query: ShortPaging.extend({ order: z.enum(["newest", "oldest"]).default("newest").describe("Which come first") }),
      answers: { 200: { description: "A page of lines", schema: pageSchema(LogLine) } },
      async handle({ c, caller, query: { limit, cursor, order } }) {
        const { id } = await jobs.brief(jobIdOf(c), caller);
        const lines = await jobs.logs(id, {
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
      roles: EVERY_ROLE,
      summary: "Say why a job is not running",
      answers: { 200: { description: "The reason, and a sentence with the particulars", schema: Why } },
      async handle({ c, caller }) {
        const job = await jobs.brief(jobIdOf(c), caller);
        const why = await explain(job, {
          store,
          spec: queues.find(job.queue)?.spec,
          contexts,
          nodes: await membership.nodes(),
          diskFull: disk() === "full",
          held: hold.held,
          discreet: !seesData(caller),
        });
        return json(confinedTo(caller) === undefined ? why : reasonAlone(why));
      },
    }),
  ];
}
