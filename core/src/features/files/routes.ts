import { basename } from "node:path";
import { FilesPreview, ProcessedFile } from "@millrace/sdk/api";
import { z } from "zod";
import { counted } from "../../kernel/counted.ts";
import { DAY } from "../../kernel/days.ts";
import { iso, isoOrNull } from "../../kernel/iso.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { oneAtATime } from "../../kernel/one-at-a-time.ts";
import { parseOrRefuse, Refusal } from "../../kernel/refusal.ts";
import { keysetPage, Paging, pageSchema } from "../../routing/paging.ts";
import { recordAt } from "../../routing/record-at.ts";
import { ADMINS, json, nameIn, noContent, OPERATORS, type Route, route } from "../../routing/route.ts";
import type { Rules } from "../rules/index.ts";
import { DiskTimeout } from "./disk/disk.ts";
import type { Monitor } from "./monitor.ts";
import type { FileStore } from "./operations.ts";
import { FilesSpec } from "./spec.ts";
import { inputFiles } from "./start.ts";
import type { Entry } from "./store/entries.ts";
import { summarise } from "./summary.ts";

const MOST_SHOWN = 1000;

const PreviewRequest = z.strictObject({
  files: FilesSpec,
  rule: z.string().optional().describe("Whose processed files to leave out"),
  timeZone: z.string().max(100).optional().describe("For today's date. Absent: that of the settings, else UTC"),
  cycleDate: z.iso.date().optional().describe("Absent: today"),
});

function entryView({ id, path, size, hash, groups, set, node, takenAt, goneAt, copy, again }: Entry): ProcessedFile {
  return {
    id: String(id),
    path,
    name: basename(path),
    size,
    sha256: hash,
    groups,
    jobId: String(set.jobId),
    state: set.state,
    node: node || null,
    takenAt: iso(takenAt),
    goneAt: isoOrNull(goneAt),
    copy,
    sentAgain: again === "resent",
  };
}

export function fileRoutes(kernel: Kernel, monitor: Monitor, rules: Rules): Route[] {
  const store = kernel.store as FileStore;
  /** An editor asks as one types, and must not take all the threads from the rules. */
  const inTurn = oneAtATime();

  async function preview(body: unknown): Promise<FilesPreview> {
    const request = parseOrRefuse(PreviewRequest, Object.hasOwn(Object(body), "paths") ? { files: body } : body);
    const { files, cycleDate, timeZone } = request;
    const rule = request.rule === undefined ? undefined : rules.definitions.get(request.rule).name;
    const cycleDay = cycleDate ? Date.parse(cycleDate) / DAY : rules.today(timeZone);
    const watch = monitor.watchOf(files, cycleDay);
    const order = { watch, rule, cycleDay, node: monitor.nodeOf(files), reprocess: files.reprocess, patience: 0 };
    const survey = await monitor.surveyor
      .survey({ ...order, hasHadItsRun: () => false }, { sightings: [], hashes: new Map() })
      .catch((error) => Promise.reject(error instanceof DiskTimeout ? new Refusal("conflict", error.message) : error));

    const { sentences, message } = summarise(survey, watch);
    const seen = [...survey.newcomers, ...survey.repeats.map(({ file }) => ({ ...file, state: "known" as const }))];
    const sets = survey.sets.slice(0, MOST_SHOWN).map((set) => ({ groups: set.groups, files: inputFiles(set) }));
    const found = counted(survey.sets.length, "complete set");
    return {
      message: [found, message].filter(Boolean).join("; "),
      files: seen.slice(0, MOST_SHOWN).map(({ path, name, size, groups, state, reason = null }) => {
        return { path, name, size, groups, state: state === "known" ? "processed" : state, reason };
      }),
      sets: sets.map((set) => ({ ...set, files: set.files.slice(0, MOST_SHOWN) })),
      awaited: sentences.slice(0, MOST_SHOWN),
      truncated: [seen, survey.sets, sentences, ...sets.map((set) => set.files)].some(
        ({ length }) => length > MOST_SHOWN,
      ),
    };
  }

  return [
    route({
      method: "get",
      path: "/rules/{name}/files",
      id: "listProcessedFiles",
      roles: OPERATORS,
      summary: "List the files that the rule has taken, newest first",
      query: Paging,
      answers: { 200: { description: "A page of entries", schema: pageSchema(ProcessedFile) } },
      async handle({ c, query: { limit, cursor } }) {
        const { name } = rules.definitions.get(nameIn(c));
        return json(keysetPage(await store.listTakenFiles(name, limit + 1, cursor), limit, ({ id }) => id, entryView));
      },
    }),
    route({
      method: "delete",
      path: "/rules/{name}/files/{id}",
      id: "deleteProcessedFile",
      roles: OPERATORS,
      summary: "Delete an entry, which lets its file run again. The file itself stays",
      answers: { 204: { description: "Deleted" } },
      async handle({ c, audit }) {
        const { name } = rules.definitions.get(nameIn(c));
        const { path, hash } = await recordAt(c, "processed file", (id) => store.forgetTakenFile(name, id));
        audit({ before: { path, sha256: hash } });
        return noContent();
      },
    }),
    route({
      method: "post",
      path: "/files/preview",
      id: "previewFiles",
      roles: ADMINS,
      audited: false,
      summary:
        "Show what a `files` section would match now, on the node that answers. The section alone may be the body",
      body: PreviewRequest,
      answers: { 200: { description: "The files and the sets", schema: FilesPreview } },
      handle: async ({ body }) => json(await inTurn(() => preview(body))),
    }),
  ];
}
