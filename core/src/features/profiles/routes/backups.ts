import { BackupView, BulkRestart, JobState, type Page } from "@millrace/sdk/api";
import { z } from "zod";
import { Instant } from "../../../kernel/instant.ts";
import { iso } from "../../../kernel/iso.ts";
import { JobFilter } from "../../../kernel/jobs/filter.ts";
import { parseOrRefuse, Refusal } from "../../../kernel/refusal.ts";
import { unknownInFilter } from "../../../kernel/usual-refusals.ts";
import { Paging, pageSchema } from "../../../routing/paging.ts";
import { ADMINS, json, OPERATORS, type Route, route } from "../../../routing/route.ts";
import { stateOf } from "../../../store/records.ts";
import type { ChangeAction } from "../../deferred/index.ts";
import { LONGEST_QUERY, searchable, snippetOf } from "../fulltext/parts.ts";
import type { ProfileParts } from "../parts.ts";
import type { Order } from "../protocol.ts";
import type { Restarts } from "../restarts.ts";
import type { BackupFilter, Found } from "../store/find.ts";
import { RestartChoice } from "./jobs.ts";

const Filter = z.strictObject({
  q: z
    .string()
    .max(LONGEST_QUERY)
    .refine((text) => [...text].length >= 3, "must have at least 3 characters")
    .optional()
    .describe("Any part of the text, in any case. It finds only backups of profiles with `backup.index`"),
  profile: JobFilter.shape.profile,
  state: JobState.optional(),
  from: Instant.optional().describe("Jobs made at or after this instant"),
  to: Instant.optional().describe("And before this one"),
});

const RestartFilter = Filter.extend({
  state: z.enum(["succeeded", "broken", "cancelled"]).optional(),
  ...RestartChoice.shape,
});
const Confirmable = RestartFilter.extend({
  confirm: z
    .string()
    .regex(/^\d{1,15}$/, "must be the `confirm` of the answer that showed the count")
    .optional()
    .describe("Absent: only count"),
});

function filterOf({ profiles }: ProfileParts, { q, profile, state, from, to }: z.output<typeof Filter>): BackupFilter {
  if (profile !== undefined && !profiles.everDefined(profile))
    throw unknownInFilter("profile", profile, profiles.names());
  const instant = (text?: string): number | undefined => (text === undefined ? undefined : Date.parse(text));
  return { q: q && searchable(q), profile, state, from: instant(from), to: instant(to) };
}

function narrowFilterOf(parts: ProfileParts, given: z.output<typeof Filter>): BackupFilter {
  const filter = filterOf(parts, given);
  if (Object.values(filter).some((part) => part !== undefined)) return filter;
  throw new Refusal("invalid", "this would restart every backup. Give at least one of q, profile, state, from and to.");
}

/** The bulk restart as a deferred change. */
export function restartAction(parts: ProfileParts, restarts: Restarts): ChangeAction<z.output<typeof RestartFilter>> {
  return {
    filter: RestartFilter,
    count: async (given) => restarts.count(narrowFilterOf(parts, given), given, await parts.store.newestJobId()),
    async advance(turn, given) {
      const { reruns, last } = await restarts.batch(filterOf(parts, given), given, turn.after, turn.upTo);
      await parts.store.rerunInTurn(reruns, turn, last);
    },
  };
}

export function backupRoutes(parts: ProfileParts, restarts: Restarts): Route[] {
  const { store, profiles } = parts;

  async function list(filter: BackupFilter, limit: number, cursor?: number): Promise<Page<BackupView>> {
    const matches: Found["matches"] = [];
    let past = cursor;
    do {
      const found = await store.findBackups(filter, { order: "desc", limit: limit + 1, past });
      matches.push(...found.matches);
      past = found.next;
    } while (past !== undefined && matches.length <= limit);

    const shown = matches.slice(0, limit);
    const [records, texts] = await Promise.all([
      store.getProfileJobs(shown.map(({ jobId }) => jobId)),
      filter.q === undefined ? undefined : store.indexedTexts(shown.map(({ key }) => key as number)),
    ]);
    const byId = new Map(records.map((record) => [record.jobId, record]));
    const items = shown.flatMap(({ jobId, key }): BackupView | [] => {
      const record = byId.get(jobId);
      if (!record) return [];
      const { profile, createdAt, size, order, restartedBy } = record;
      return {
        ...{ jobId: String(jobId), profile, state: stateOf(record), createdAt: iso(createdAt), size },
        name: (JSON.parse(order) as Order).name ?? null,
        restartedBy: restartedBy === null ? null : String(restartedBy),
        ...(texts && snippetOf(texts.get(key as number) ?? "", filter.q as string)),
      };
    });
    return { items, next: matches.length > limit ? String(shown.at(-1)?.jobId) : null };
  }

  return [
    route({
      method: "get",
      path: "/backups",
      id: "listBackups",
      roles: OPERATORS,
      summary: "List or search the backups, newest first",
      query: Paging.extend(Filter.shape),
      answers: { 200: { description: "A page of backups", schema: pageSchema(BackupView) } },
      handle: async ({ query }) => json(await list(filterOf(parts, query), query.limit, query.cursor)),
    }),
    route({
      method: "post",
      path: "/jobs/restart",
      id: "restartJobs",
      roles: OPERATORS,
      audited: false,
      summary: "Count, and then restart, the latest job of each backup that matches a filter or a search",
      body: Confirmable,
      answers: { 200: { description: "How many jobs it would make, or has made", schema: BulkRestart } },
      async handle({ body, audit }) {
        const { confirm, ...given } = parseOrRefuse(Confirmable, body ?? {});
        const filter = narrowFilterOf(parts, given);
        const upTo = Math.min(await store.newestJobId(), Number(confirm ?? Infinity));
        const counted = await restarts.count(filter, given, upTo);
        if (confirm === undefined) return json({ count: counted, confirm: String(upTo) });
        const count = await restarts.restartAll(filter, given, upTo);
        audit({ before: given, after: { count } });
        return json({ count });
      },
    }),
    route({
      method: "post",
      path: "/backups/reindex",
      id: "rebuildBackupIndex",
      roles: ADMINS,
      summary: "Have the service `fulltext` build the index anew, by each profile's present `backup.index`",
      answers: { 202: { description: "How many backups it has yet to read", schema: z.object({ count: z.int() }) } },
      async handle({ audit }) {
        await store.rebuildIndex(profiles.all().map(({ name, spec }) => [name, spec.backup.index]));
        const after = { count: await store.countIndexWork() };
        audit({ after });
        return json(after, 202);
      },
    }),
  ];
}
