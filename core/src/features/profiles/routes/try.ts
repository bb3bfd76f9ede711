import { type JobError, Trial } from "@millrace/sdk/api";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import { z } from "zod";
import type { JobWithTerms } from "../../../kernel/jobs/terms.ts";
import { parseOrRefuse, Refusal, within } from "../../../kernel/refusal.ts";
import { ADMINS, json, nameIn, OPERATORS, type Route, route } from "../../../routing/route.ts";
import { charsetOf } from "../intake.ts";
import type { ProfileParts } from "../parts.ts";
import { type Source, TRY, type TrialOrder } from "../protocol.ts";
import { ProfileSpec } from "../spec.ts";
import { termsFor } from "../terms.ts";
import { takesRecords } from "../ways.ts";
import { bytesAnswer } from "./bytes.ts";

const SAMPLE = { bytes: 2 ** 20, mend: "Try a part of it." };
const PATIENCE = 30_000;

const Draft = z.strictObject({
  spec: z.unknown().describe("A profile's spec, saved or not"),
  sample: z.string(),
  base64: z.boolean().default(false).describe("Whether the sample is in base64. Otherwise it is text, read as UTF-8"),
  contentType: z.string().max(1000).optional().describe("As a sender would give it. Its charset counts with `base64`"),
});

export function tryRoutes({ kernel, store, profiles, intake, shelf }: ProfileParts): Route[] {
  /** Whether its format holds one record, and its deliveries never ask it for more. */
  function isApart({ format, deliver }: ProfileSpec): boolean {
    const documents = deliver.filter(({ channel }) => !takesRecords(kernel.catalogue, channel));
    return format?.single === true && documents.length > 0 && documents.every(({ per }) => per === "record");
  }

  /** Mappings and formats run only in job threads. So a trial is a job, which is removed as soon as it has ended. */
  async function run(profile: string, whole: ProfileSpec, sample: Buffer, source: Source): Promise<Trial> {
    const spec = { ...whole, receive: { channel: whole.receive.channel }, store: undefined, deliver: [] };
    const { extensions, allow } = termsFor(kernel.catalogue, profile, spec);
    const order: TrialOrder = { profile, spec, sample: sample.toString("base64"), apart: isApart(whole), ...source };
    const job: JobWithTerms = {
      activity: TRY,
      ...intake.placeOf(spec),
      priority: 2,
      input: stringifyJson(order),
      terms: { extensions, allow, throttle: "off", retry: { attempts: 1 }, timeout: "1m" },
    };
    const [{ id }] = (await store.enqueue([job])) as unknown as [{ id: number }];
    await kernel.jobs.ends.until(id, PATIENCE);
    const { stage, output, error, startedAt } = await kernel.jobs.get(id);
    if (stage !== "succeeded") await store.cancel({ id }).then(() => kernel.jobs.ends.until(id, PATIENCE));
    await store.remove({ id });

    if (stage === "succeeded") return parseJson(output as string) as Trial;
    if (error) throw new Refusal("invalid", (JSON.parse(error) as JobError).message);
    if (startedAt === null)
      throw new Refusal(
        "conflict",
        `no thread took the sample in ${PATIENCE / 1000} s. Is the queue "${job.queue}" paused, or full?`,
      );
    throw new Refusal(
      "invalid",
      `the sample was stopped after ${PATIENCE / 1000} s. Try a shorter one, or check the mapping.`,
    );
  }

  return [
    route({
      method: "post",
      path: "/profiles/{name}/try",
      id: "previewProfile",
      roles: OPERATORS,
      audited: false,
      summary: "Parse, map and format a sample, and store and deliver nothing",
      query: z.strictObject({
        details: z
          .enum(["true", "false"])
          .default("false")
          .describe("Answer with JSON: each phase's records, and the error"),
      }),
      anyBody: "The sample, as a partner would send it",
      answers: {
        200: {
          description: "With `details`, a trial. Otherwise the result, of its format's type",
          schema: Trial.or(z.unknown()),
        },
      },
      async handle({ c, query, readBody }) {
        const { name, spec } = profiles.get(nameIn(c));
        const room = Buffer.allocUnsafe(SAMPLE.bytes);
        let size = 0;
        await readBody(SAMPLE, (chunk) => {
          size += chunk.copy(room, size);
          return undefined;
        });
        const contentType = c.req.header("content-type");
        const trial = await run(name, spec, room.subarray(0, size), { contentType, charset: charsetOf(contentType) });
        if (query.details === "true") return json(trial);
        if (!trial.result) throw new Refusal("invalid", trial.error as string);
        const { text, base64 = "", contentType: type } = trial.result;
        const bytes = text === undefined ? Buffer.from(base64, "base64") : Buffer.from(text);
        const blob = { size: bytes.length, content: bytes.toString("base64") };
        return bytesAnswer(
          shelf,
          blob,
          { name, contentType: type },
          { "millrace-rejected": String(trial.counts.rejected) },
        );
      },
    }),
    route({
      method: "post",
      path: "/profiles/{name}/try-draft",
      id: "previewProfileDraft",
      roles: ADMINS,
      audited: false,
      summary: "Try a sample on a spec that has not been saved",
      body: Draft.extend({ spec: ProfileSpec }),
      answers: { 200: { description: "Each phase's records, and the result or the error", schema: Trial } },
      async handle({ c, body }) {
        const name = nameIn(c);
        const { spec, sample, base64, contentType } = parseOrRefuse(Draft, body ?? {});
        const bytes = Buffer.from(sample, base64 ? "base64" : "utf8");
        if (bytes.length > SAMPLE.bytes)
          throw new Refusal("too-large", `the sample is larger than 1 MB. ${SAMPLE.mend}`);
        const checked = within("spec", () => profiles.check(name, spec));
        return json(
          await run(name, checked, bytes, { contentType, charset: base64 ? charsetOf(contentType) : "utf-8" }),
        );
      },
    }),
  ];
}
