import { createHash } from "node:crypto";
import { Accepted, type JobError } from "@millrace/sdk/api";
import { checkWebhook, type WebhookCheck, WebhookRefusal } from "@millrace/sdk/webhooks";
import type { Context } from "hono";
import { z } from "zod";
import { BlobWriter } from "../../../blobs/writer.ts";
import { type Caller, PROFILE_GRANT } from "../../../kernel/caller.ts";
import { milliseconds } from "../../../kernel/duration.ts";
import { inTrace } from "../../../kernel/jobs/trace.ts";
import { quote, Refusal } from "../../../kernel/refusal.ts";
import { noSuchName } from "../../../kernel/usual-refusals.ts";
import { json, type Route, type RouteRequest, route, STARTERS } from "../../../routing/route.ts";
import { keyInHeader, traceInHeaders, Wait } from "../../../routing/starting.ts";
import { StoreFull, StoreUnavailable, stateOf } from "../../../store/records.ts";
import type { Profile } from "../intake.ts";
import type { ProfileParts } from "../parts.ts";
import { HTTP } from "../spec.ts";
import type { Received } from "../store/receive.ts";
import { resultAnswer } from "./result.ts";

const LONGEST_KEY = 256;
const MEND = "Split it, or have the node started with a higher --max-input.";

/** Senders add parameters of their own, which must not cost them their input. */
const Query = z.object({
  ...Wait.shape,
  name: z.string().optional().describe("Of the input's file"),
});

function fileNameOf(c: Context, given: string | undefined): string | undefined {
  const disposition = c.req.header("content-disposition");
  const [, quoted, bare] = (disposition && /\bfilename=(?:"([^"]*)"|([^;\s]+))/i.exec(disposition)) || [];
  return (given ?? quoted ?? bare)?.split(/[/\\]/).at(-1);
}

/** `POST /hooks/{profile}`: phase 1 for the channel `http`. */
export function hookRoute(parts: ProfileParts): Route {
  const { kernel, profiles, shelf, intake, mostBytes } = parts;
  /** The profile as it was when its caller was let in: a change meanwhile must not take away the check. */
  const signed = new WeakMap<Context, Profile>();

  function callerOf(c: Context): Caller | undefined {
    const profile = profiles.find(c.req.param("profile") as string);
    if (!profile?.spec.receive.verify) return undefined;
    signed.set(c, profile);
    const { name } = profile;
    return { id: `hook:${name}`, name: `the sender to ${name}`, role: "trigger", activities: [], contexts: [] };
  }

  function profileFor(caller: Caller, name: string): Profile {
    if (caller.role === "trigger" && !caller.activities.includes(PROFILE_GRANT + name)) {
      const mend = `An admin can grant it as the activity ${quote(PROFILE_GRANT + name)}.`;
      throw new Refusal("forbidden", `"${caller.name}" may not send to the profile ${quote(name)}. ${mend}`);
    }
    if (caller.role === "trigger" && !profiles.find(name)) throw noSuchName("profile", name, []);
    const profile = profiles.get(name);
    const { channel } = profile.spec.receive;
    if (channel === HTTP) return profile;
    throw new Refusal("not-found", `the profile "${name}" has no hook: it receives by the channel ${channel}.`);
  }

  async function beginCheck({ name, spec }: Profile, c: Context): Promise<WebhookCheck | undefined> {
    const { verify } = spec.receive;
    if (!verify) return undefined;
    try {
      const secret = await kernel.secrets.read(verify.secret.secret);
      return checkWebhook({ ...verify, secret }, { get: (header) => c.req.header(header) }, kernel.clock.now());
    } catch (error) {
      if (error instanceof WebhookRefusal || error instanceof StoreUnavailable) throw error;
      // The fault is ours, and a sender tries again only after a 5xx.
      throw new Error(`receive.verify.secret of the profile "${name}" cannot be used: ${(error as Error).message}`);
    }
  }

  async function receive({ c, caller, query, readBody }: RouteRequest<z.output<typeof Query>>): Promise<Received> {
    const profile = signed.get(c) ?? profileFor(caller, c.req.param("profile") as string);
    const check = await beginCheck(profile, c);
    const webhookId = check?.id ?? c.req.header("webhook-id") ?? c.req.header("x-github-delivery");
    const key = webhookId || keyInHeader(c);
    if (key && key.length > LONGEST_KEY)
      throw new Refusal("invalid", `a webhook's id or an Idempotency-Key may have ${LONGEST_KEY} characters`);
    const hash = key && !webhookId ? createHash("sha256") : undefined;

    const writer = new BlobWriter(shelf);
    try {
      await readBody({ bytes: mostBytes, mend: MEND }, (chunk) => {
        check?.update(chunk);
        hash?.update(chunk);
        return writer.write(chunk);
      });
      check?.end();
      const source = { name: fileNameOf(c, query.name), contentType: c.req.header("content-type") };
      const arrival = intake.arrivalOf(
        profile,
        await writer.finish(),
        source,
        query.wait ? { awaited: true } : undefined,
      );
      if (caller.id && !check) arrival.job.owner = caller.id;
      inTrace(arrival.job, traceInHeaders(c));
      const repeat = key ? { key: `${hash ? "key" : "id"} ${key}`, inputHash: hash?.digest("base64url") } : undefined;
      return await intake.receive(arrival, repeat);
    } catch (error) {
      if (["ENOSPC", "EDQUOT"].includes((error as NodeJS.ErrnoException).code ?? ""))
        throw new StoreFull("the database's disk has no room for the input");
      throw error;
    } finally {
      await writer.discard();
    }
  }

  async function outcomeOf(id: number, caller: Caller): Promise<Response | undefined> {
    const job = await kernel.jobs.brief(id);
    const headers = { "millrace-job": String(id) };
    if (job.stage === "succeeded")
      return (await resultAnswer(parts, id, headers)) ?? json({ id: String(id), state: job.stage }, 200, headers);
    if (job.stage !== "broken" && job.stage !== "cancelled") return json({ id: String(id), state: stateOf(job) }, 202);
    const error: JobError | null = JSON.parse(job.error ?? "null");
    // Any other error may tell a partner of the systems behind the profile.
    const told = job.stage === "broken" && (error?.name === "DataError" || caller.role !== "trigger");
    const detail = `job ${id} is ${job.stage}${told ? `: ${error?.message}` : "."}`;
    const problem = { type: "about:blank", title: "Unprocessable Entity", status: 422, detail };
    return json({ ...problem, id: String(id), state: job.stage }, 422, {
      ...headers,
      "content-type": "application/problem+json",
    });
  }

  return route({
    method: "post",
    path: "/hooks/{profile}",
    root: true,
    id: "sendToProfile",
    summary: "Back up an input, and make a job of the profile for it",
    roles: STARTERS,
    audited: false,
    callerOf,
    query: Query,
    anyBody: "The input",
    answers: { 202: { description: "The backup and the job are on disk", schema: Accepted } },
    async handle(request) {
      const { c, caller, query, audit, readmit } = request;
      const received = await receive(request).catch((error) =>
        Promise.reject(error instanceof WebhookRefusal ? new Refusal("unauthorized", error.message) : error),
      );
      const { id } = received;
      if (caller.signedIn) audit({ target: `/jobs/${id}`, after: { profile: c.req.param("profile") } });
      const accepted = (): Response => json({ id: String(id), state: stateOf(received) }, 202);
      if (query.wait === undefined) return accepted();
      await kernel.jobs.ends.until(id, milliseconds(query.wait), c.req.raw.signal);
      // The input is accepted whatever happens to these reads, and an error would make the sender send it again.
      const outcome = await readmit()
        .then((later) => outcomeOf(id, later))
        .catch(() => undefined);
      return outcome ?? accepted();
    },
  });
}
