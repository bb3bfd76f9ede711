import { termsOf } from "../../kernel/jobs/terms.ts";
import { inTrace, traceOf } from "../../kernel/jobs/trace.ts";
import type { HeldJob } from "../../kernel/runners/held-job.ts";
import { StoreFull } from "../../store/records.ts";
import { type ProfileParts, versionOf } from "./parts.ts";
import { type Calls, START } from "./protocol.ts";

type Answers = { [Name in keyof Calls]: (job: HeldJob, ...args: Parameters<Calls[Name]>) => ReturnType<Calls[Name]> };

const lost = ({ id }: HeldJob): Error => new Error(`job ${id} is no longer this node's, so nothing was saved`);

/** Answers what the threads of this feature ask. */
export function answerCalls(parts: ProfileParts): void {
  const { kernel, store, shelf, intake, profiles, mostBytes } = parts;
  /** By job: those of a thread that is killed would otherwise fill the disk for a day. */
  const drafts = new Map<number, Set<number>>();
  const channelOf = (profile: string): string => profiles.get(profile).spec.receive.channel;

  const answers: Answers = {
    async draft(job) {
      const draft = await shelf.draft();
      drafts.set(job.id, (drafts.get(job.id) ?? new Set<number>()).add(draft.id));
      return draft;
    },
    // Waiting for room would keep all that the job has spooled so far on the full disk.
    extend: (_job, ...args) =>
      shelf
        .extend(...args)
        .catch((error) => Promise.reject(error instanceof StoreFull ? new Error(error.message) : error)),
    discard(job, id) {
      drafts.get(job.id)?.delete(id);
      return shelf.discard(id);
    },
    locate: (_job, id) => shelf.locate(id),
    chunk: (_job, id, number) => shelf.chunk(id, number),

    spec: async (_job, profile, version) => (await versionOf(parts, profile, version)).spec,
    mostBytes: async () => mostBytes,
    cursor: (_job, profile) => store.findCursor(profile, channelOf(profile)),
    setCursor: (_job, profile, value) => store.saveCursor({ profile, channel: channelOf(profile), value }),
    decodedAs: ({ id }, encoding) => store.setEncoding(id, encoding),

    async accept(job, { profile, blob, id, cursor, ...source }) {
      const arrival = intake.arrivalOf(profiles.get(profile), blob, source);
      if (cursor !== undefined) arrival.cursor = { profile, channel: channelOf(profile), value: cursor };
      if (job.activity === START) {
        const { terms } = arrival.job;
        arrival.starterId = arrival.job.parentId = job.id;
        arrival.job.terms = { ...terms, origin: { ...termsOf(job).origin, ...terms?.origin } };
        inTrace(arrival.job, traceOf(job));
      }
      const { id: jobId, duplicate } = await intake.receive(arrival, { key: id });
      if ("id" in blob) await answers.discard(job, blob.id);
      return { jobId: String(jobId), duplicate };
    },

    adopt: ({ id }, leftOver) => store.adoptProfileJobs(id, leftOver),

    async saveConverted(job, converted) {
      const saved = await store.saveConverted(converted, { id: job.id, fence: job.fence });
      return saved ?? Promise.reject(lost(job));
    },
    async saveDelivered(job, delivered) {
      if (!(await store.saveDelivered(delivered, { id: job.id, fence: job.fence }))) throw lost(job);
    },
  };

  // JSON has turned an argument that was left out into null.
  for (const [name, answer] of Object.entries(answers) as [string, (...args: unknown[]) => unknown][])
    kernel.registry.calls.set(`profile.${name}`, (job, args: unknown[]) =>
      answer(job, ...args.map((arg) => arg ?? undefined)),
    );

  kernel.events.on("attempts", (endings) => {
    if (drafts.size === 0) return;
    for (const { id } of endings) {
      for (const draft of drafts.get(id) ?? [])
        shelf.discard(draft).catch((err) => kernel.log.debug({ err }, "a draft is left to the sweep"));
      drafts.delete(id);
    }
  });
}
