import { retryDelay } from "@millrace/sdk/executor/retry-delay";
import { Mailboxes } from "../mail/index.ts";
import type { SystemCycle, SystemService } from "../services/index.ts";
import { addressesOf, hasRecipients, type OversightParts } from "./parts.ts";
import { isWebhookUrl } from "./settings.ts";

const SID = "systemAlert";
const PATIENCE = 10_000;
const RETRY = { attempts: Infinity, initialDelay: "2s", factor: 2, maxDelay: "10m" };
/** These refuse one body, which would hold up all after it. */
const FINAL = [400, 413, 422];

/** `site` is where browsers reach the node. */
export function systemAlert({ kernel, store, services, settings }: OversightParts, site: () => string): SystemService {
  const { clock, events, secrets } = kernel;
  const look = (): unknown => hasRecipients(settings()) && services.wake(SID);
  events.on("changed", ({ what }) => what === "alerts" && look());
  events.on("definition-live", ({ kind }) => kind === "settings" && look());

  function isDue(at: number | null | undefined): boolean {
    if (at && at > clock.now()) services.wake(SID, at);
    return Boolean(at && at <= clock.now());
  }
  const bulletinIsDue = async (): Promise<boolean> => hasRecipients(settings()) && isDue(await store.nextBulletinAt());
  async function dueCall(): ReturnType<typeof store.nextCall> {
    const call = settings().webhook && (await store.nextCall());
    return call && isDue(call.dueAt) ? call : undefined;
  }

  /** The URL may be a secret, so no error repeats it. */
  async function post(body: string, signal: AbortSignal): Promise<{ error: string; final?: boolean } | undefined> {
    const { webhook = "" } = settings();
    try {
      const url = typeof webhook === "string" ? webhook : (await secrets.read(webhook.secret)).trim();
      if (!isWebhookUrl(url)) return { error: "its secret does not hold an http or https URL" };
      const response = await fetch(url, {
        method: "POST",
        headers: { "content-type": "application/json", "idempotency-key": JSON.parse(body).id },
        body,
        redirect: "manual",
        signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE)]),
      });
      await response.body?.cancel();
      return response.ok
        ? undefined
        : { error: `it answered ${response.status}`, final: FINAL.includes(response.status) };
    } catch (thrown) {
      const { message, cause } = thrown as Error & { cause?: { code?: string } };
      return { error: thrown instanceof TypeError ? `it cannot be reached (${cause?.code ?? "no answer"})` : message };
    }
  }

  async function run({ signal, log, progress }: SystemCycle): Promise<object> {
    const done = { alerts: 0, webhookCalls: 0 };
    if (await bulletinIsDue()) {
      done.alerts = await store.issueBulletin({
        to: Mailboxes.parse(addressesOf(settings())),
        webhook: settings().webhook !== undefined,
        language: services.language(),
        site: site(),
      });
      progress(`${done.alerts} alerts were sent`);
    }
    for (let call = await dueCall(); call && !signal.aborted; call = await dueCall()) {
      const failure = await post(call.body as string, signal);
      if (failure) log.warn(`the webhook did not take the alerts: ${failure.error}`);
      else done.webhookCalls++;
      const after = retryDelay(RETRY, call.attempts + 1) as number;
      await store.endCall(call.id, failure && !failure.final ? { after, error: failure.error } : undefined);
    }
    return done;
  }

  return {
    sid: SID,
    title: { en: "Alerts", cs: "Výstrahy", sk: "Výstrahy" },
    description: {
      en: "Sends alerts and their recoveries by mail and to a webhook",
      cs: "Posílá výstrahy a zprávy o jejich vyřešení e-mailem a na webhook",
      sk: "Posiela výstrahy a správy o ich vyriešení e-mailom a na webhook",
    },
    every: "30s",
    hasWork: async () => (await bulletinIsDue()) || (await dueCall()) !== undefined,
    run,
  };
}
