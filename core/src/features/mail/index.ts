import { coalesce } from "../../kernel/coalesce.ts";
import { DAY } from "../../kernel/days.ts";
import { currentSettings } from "../../kernel/definitions/settings.ts";
import { milliseconds } from "../../kernel/duration.ts";
import { fingerprint } from "../../kernel/fingerprint.ts";
import { iso } from "../../kernel/iso.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { Feature } from "../feature.ts";
import type { Services } from "../services/index.ts";
import { type MailEffect, type NewMail, placeOf } from "./letter.ts";
import { MAIL_SENDER } from "./names.ts";
import type { MailStore } from "./operations.ts";
import { mailRoutes } from "./routes.ts";
import type { MailRecord } from "./schema.ts";
import type { mailSettings, Smtp } from "./settings.ts";

export { addressText, Mailboxes } from "@millrace/sdk/executor/mail/addresses";

const KEEP = 30 * DAY;

/** The outbox, and the service that sends it. */
export function createMail(kernel: Kernel, services: Services): Feature {
  const { secrets, events, log, clock } = kernel;
  const store = kernel.store as MailStore;
  const current = (): Smtp | undefined => currentSettings<typeof mailSettings>(kernel.settings).smtp;
  const nextFor = ({ rate }: Smtp) => store.nextMail({ limit: rate.limit, per: milliseconds(rate.per) });

  kernel.registry.effects.set("mail", (_job, { mayHoldSecret, ...mail }: MailEffect): NewMail => {
    return mayHoldSecret ? { ...mail, letter: secrets.keys.keyring.seal(mail.letter, placeOf(mail.token)) } : mail;
  });

  /** A mail that may be tried now. If there will be one later, the service is woken then. */
  async function due(): Promise<MailRecord | undefined> {
    const smtp = current();
    const next = smtp && (await nextFor(smtp));
    if (next?.due) return next.mail;
    if (next) services.wake(MAIL_SENDER, next.at);
    return undefined;
  }

  async function obstacle(): Promise<string | undefined> {
    const smtp = current();
    if (!smtp) return "no mail server is set. An admin names one under `smtp` in the settings";
    const status = (await services.list()).find(({ name }) => name === MAIL_SENDER)?.status;
    if (status?.stoppedBy) return `the service ${status.stoppedBy} is stopped or disabled`;
    if (status?.reason) return `the service ${MAIL_SENDER} cannot run. ${status.reason.replace(/\.$/, "")}`;
    if (status?.failures) return `the service ${MAIL_SENDER} fails: ${status.lastError?.message}`;
    const next = await nextFor(smtp);
    const limited = next && !next.due && (next.mail.dueAt as number) <= clock.now();
    return limited ? `the setting \`smtp.rate\` holds all mail until ${iso(next.at)}` : undefined;
  }

  services.register({
    sid: MAIL_SENDER,
    title: { en: "Mail sender", cs: "Odesílání pošty", sk: "Odosielanie pošty" },
    description: {
      en: "Sends the outbox over SMTP, with retries and a rate limit",
      cs: "Odesílá poštu přes SMTP, s opakováním a omezením rychlosti",
      sk: "Odosiela poštu cez SMTP, s opakovaním a obmedzením rýchlosti",
    },
    every: "30s",
    hasWork: async () => (await due()) !== undefined,
    async run(cycle) {
      const smtp = current();
      if (!smtp) return cycle.progress("no mail server is set");
      const { sendOutbox } = await import("./sender.ts");
      // Changed settings end the cycle, and the next one connects anew.
      return sendOutbox({ store, secrets, smtp, next: async () => (current() === smtp ? due() : undefined) }, cycle);
    },
  });
  // A mail holds its key, which must last as long as a job's does.
  const keep = (): number => Math.max(KEEP, milliseconds(kernel.settings.get("settings").spec.keepIdempotencyKeys));
  services.retain({
    name: "mails",
    hasExpired: async () => (await store.oldMails(keep())).length > 0,
    removeSome: () => store.dropOldMails(keep()),
  });

  let known = fingerprint(current() ?? null);
  const follow = coalesce(log, "try the outbox with the new settings", async () => {
    const now = fingerprint(current() ?? null);
    if (now !== known) await store.hastenMails();
    known = now;
    services.wake(MAIL_SENDER);
  });

  return {
    routes: mailRoutes(store, obstacle),
    start() {
      events.on("definition-live", ({ kind }) => kind === "settings" && void follow());
      return follow();
    },
  };
}
