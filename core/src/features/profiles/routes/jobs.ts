import { Accepted, type ConversionReport, ProfileJobView, RejectedRecord } from "@millrace/sdk/api";
import { z } from "zod";
import { readLines } from "../../../blobs/reader.ts";
import { seesData } from "../../../kernel/caller.ts";
import { iso } from "../../../kernel/iso.ts";
import { parseOrRefuse, Refusal } from "../../../kernel/refusal.ts";
import { jobIdOf } from "../../../routing/job-id.ts";
import { Paging, pageSchema } from "../../../routing/paging.ts";
import { EVERY_ROLE, json, OPERATORS, type Route, type RouteRequest, route, STARTERS } from "../../../routing/route.ts";
import { traceInHeaders } from "../../../routing/starting.ts";
import type { JobRecord } from "../../../store/jobs/find.ts";
import { stateOf } from "../../../store/records.ts";
import type { ProfileParts } from "../parts.ts";
import { periodsOf } from "../periods.ts";
import { blankReport, type Order, type Rejection } from "../protocol.ts";
import { backupGone, type Restarts } from "../restarts.ts";
import type { ProfileJobRecord } from "../store/find.ts";
import { bytesAnswer } from "./bytes.ts";
import { convertedOf, resultAnswer, resultOf } from "./result.ts";

const MOST_BYTES_IN_A_PAGE = 4 * 2 ** 20;

const VersionChoice = z.strictObject({
  version: z
    .enum(["current", "original"])
    .default("current")
    .describe("Of the profile. `original` is the one that the job had"),
});
export const RestartChoice = VersionChoice.extend({
  cancelBroken: z
    .boolean()
    .optional()
    .describe("Cancel a broken job as it is restarted, so that it no longer counts as broken"),
});
const CHOICES = { restart: RestartChoice.prefault({}), replay: VersionChoice.prefault({}) };
const bytes = (description: string) => ({ 200: { description, schema: z.string(), mediaType: "*/*" } });
const idOrNull = (id: number | null): string | null => (id === null ? null : String(id));

/** An extension may have replaced the output, and an activity the progress. Viewers get this, so only numbers pass. */
function reportOf({ output, progress }: JobRecord, record: ProfileJobRecord): ConversionReport {
  const Report = ProfileJobView.pick({ phase: true, counts: true, timings: true });
  const told = [output, progress].map((text) => Report.safeParse(JSON.parse(text ?? "null")).data);
  return told.find(Boolean) ?? convertedOf(record).report ?? blankReport("receive");
}

export function profileJobRoutes(parts: ProfileParts, restarts: Restarts): Route[] {
  const { kernel, store, shelf, settings } = parts;

  async function find({ c, caller }: RouteRequest): Promise<{ job: JobRecord; record: ProfileJobRecord }> {
    const job = await kernel.jobs.brief(jobIdOf(c), caller);
    const [record] = await store.getProfileJobs([job.id]);
    if (!record) throw new Refusal("not-found", `job ${job.id} is not a profile's, so it has no backup.`);
    return { job, record };
  }

  async function view(request: RouteRequest): Promise<ProfileJobView> {
    const { job, record } = await find(request);
    const { profile, version, receivedAt, size, name, contentType, restartOf, replayOf }: Order = JSON.parse(
      record.order,
    );
    const { inputId, settledAt, days, isIndexed } = record;
    const expiresAt = settledAt === null ? null : iso(settledAt + periodsOf(days, settings()).backup);
    const result = await resultOf(parts, record);
    const shown = (text: string | undefined): string | null => (seesData(request.caller) && text) || null;
    return {
      ...{ jobId: String(job.id), profile, version, state: stateOf(job), receivedAt, size },
      ...reportOf(job, record),
      name: shown(name),
      contentType: shown(contentType),
      backup: inputId === null ? null : { expiresAt, indexed: isIndexed === 1 },
      result: result ? { size: result.size, contentType: shown(convertedOf(record).contentType) ?? "" } : null,
      restartOf: restartOf ?? null,
      restartedBy: idOrNull(record.restartedBy),
      replayOf: replayOf ?? null,
      replayedBy: idOrNull(record.replayedBy),
    };
  }

  /** The cursor is an offset in the blob. */
  async function rejected(record: ProfileJobRecord, limit: number, from: number): Promise<object> {
    if (record.inputId === null && convertedOf(record).rejects) throw backupGone(record.jobId);
    const blob = record.rejectsId === null ? undefined : await store.findBlob(record.rejectsId);
    const items: RejectedRecord[] = [];
    let at = from;
    for await (const lines of blob ? readLines(shelf, blob, from) : []) {
      for (const line of lines) {
        if (items.length === limit || at - from > MOST_BYTES_IN_A_PAGE) return { items, next: String(at) };
        if (!line.startsWith('{"record":'))
          throw Refusal.invalid({ field: "cursor", message: "must be the `next` of the page before" });
        const { places: _places, ...item }: Rejection = JSON.parse(line);
        items.push(item);
        at += Buffer.byteLength(line) + 1;
      }
    }
    return { items, next: null };
  }

  const rerun = (action: "restart" | "replay", summary: string): Route =>
    route({
      method: "post",
      path: `/jobs/{id}/${action}`,
      id: `${action}Job`,
      roles: OPERATORS,
      summary,
      body: CHOICES[action],
      answers: { 202: { description: "The new job is on disk", schema: Accepted } },
      async handle(request) {
        const choice = parseOrRefuse(CHOICES[action], request.body);
        const made = await restarts[action]((await find(request)).record, choice, traceInHeaders(request.c));
        request.audit({ after: { id: String(made.id), ...choice } });
        return json({ id: String(made.id), state: stateOf(made) }, 202);
      },
    });

  return [
    route({
      method: "get",
      path: "/jobs/{id}/profile",
      id: "getProfileJob",
      roles: EVERY_ROLE,
      summary: "Read the phase, counts, timings and backup of a profile's job",
      answers: { 200: { description: "What the job has done so far", schema: ProfileJobView } },
      handle: async (request) => json(await view(request)),
    }),
    route({
      method: "get",
      path: "/jobs/{id}/backup",
      id: "streamBackup",
      roles: STARTERS,
      summary: "Download the input of a profile's job",
      answers: bytes("The input, byte for byte"),
      async handle(request) {
        const { jobId, inputId, order } = (await find(request)).record;
        const blob = inputId === null ? undefined : await store.findBlob(inputId);
        if (!blob) throw backupGone(jobId);
        return bytesAnswer(shelf, blob, { name: (JSON.parse(order) as Order).name ?? `backup-${jobId}` });
      },
    }),
    route({
      method: "get",
      path: "/jobs/{id}/result",
      id: "streamResult",
      roles: STARTERS,
      summary: "Download what a profile's job has formatted",
      answers: bytes("The result, until an hour after the job has succeeded"),
      async handle(request) {
        const { id } = (await find(request)).job;
        const answer = await resultAnswer(parts, id);
        if (answer) return answer;
        throw new Refusal(
          "not-found",
          `job ${id} has no result: it has formatted none, or succeeded over an hour ago.`,
        );
      },
    }),
    route({
      method: "get",
      path: "/jobs/{id}/rejected",
      id: "listRejectedRecords",
      roles: STARTERS,
      summary: "List the records that a profile's job has set aside",
      query: Paging,
      answers: { 200: { description: "A page of records, the first first", schema: pageSchema(RejectedRecord) } },
      async handle(request) {
        const { limit, cursor = 0 } = request.query;
        return json(await rejected((await find(request)).record, limit, cursor));
      },
    }),
    rerun("restart", "Run a job's backup as a new job"),
    rerun("replay", "Run the records that a job has rejected as a new job"),
  ];
}
