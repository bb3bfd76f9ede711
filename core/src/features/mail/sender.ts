import type { Recipient } from "@millrace/sdk/api";
import { Redactor, seek } from "@millrace/sdk/executor/redaction/redactor";
import { retryDelay } from "@millrace/sdk/executor/retry-delay";
import type { Secrets } from "../../kernel/secrets/secrets.ts";
import { SEALED, StoreUnavailable } from "../../store/records.ts";
import type { SystemCycle } from "../services/index.ts";
import { type Letter, placeOf, recipientsOf } from "./letter.ts";
import type { MailStore } from "./operations.ts";
import type { MailRecord } from "./schema.ts";
import type { Smtp } from "./settings.ts";
import { openTransport } from "./transport.ts";
import { judge, type Verdict } from "./verdict.ts";

const LONGEST_REPLY = 500;
/** A mail that is cut off may have arrived, and is sent again. So a stop gives it this long. */
const GRACE = 1000;

export interface SenderParts {
  store: MailStore;
  secrets: Secrets;
  smtp: Smtp;
  /** A mail that may be tried now, if there is one. */
  next(): Promise<MailRecord | undefined>;
}

/** One cycle of `mailSender`. */
export async function sendOutbox({ store, secrets, smtp, next }: SenderParts, cycle: SystemCycle): Promise<object> {
  const password = smtp.password && (await secrets.read(smtp.password.secret));
  const transport = openTransport(smtp, password);
  const cutOff = new AbortController();
  cycle.signal.addEventListener("abort", () => setTimeout(() => cutOff.abort(), GRACE).unref());

  async function deliver(mail: MailRecord & { messageId: string }, stored: string): Promise<Verdict> {
    const shown = JSON.parse(mail.recipients) as Recipient[];
    let letter: Letter;
    try {
      letter = JSON.parse(stored.startsWith(SEALED) ? await secrets.open<string>(stored, placeOf(mail.token)) : stored);
    } catch (error) {
      if (error instanceof StoreUnavailable) throw error;
      return { results: shown.map(() => ({ state: "failed", error: "the key that encrypted this mail is gone" })) };
    }
    const addresses = recipientsOf(letter);
    const tried = addresses.map((address, index) => (shown[index]?.state === "pending" ? address : null));
    const reply = await transport.send({
      letter,
      to: tried.filter((address) => address !== null),
      messageId: mail.messageId,
      date: new Date(mail.createdAt),
      signal: cutOff.signal,
    });
    // A server's reply may repeat what it was told.
    const hidden = addresses.filter((address, index) => address !== shown[index]?.address);
    const redactor = new Redactor([...hidden, ...(password ? [password] : [])].map(seek));
    const isLast = mail.attempts + 1 >= smtp.retry.attempts && !cutOff.signal.aborted;
    return judge(tried, reply, isLast, (text) => redactor.text(text).slice(0, LONGEST_REPLY));
  }

  const counts = { sent: 0, notSent: 0 };
  try {
    for (let mail = await next(); mail && !cycle.signal.aborted; mail = await next()) {
      const messageId = mail.messageId ?? `<${mail.token}@${transport.from.address.split("@")[1]}>`;
      const retryIn = retryDelay({ ...smtp.retry, factor: 2, attempts: Infinity }, mail.attempts + 1) as number;
      const stored = await store.beginAttempt({ id: mail.id, attempts: mail.attempts, messageId }, retryIn);
      if (stored === undefined) continue;
      const verdict = await deliver({ ...mail, messageId }, stored);
      if (cutOff.signal.aborted && verdict.serverFault) break;
      await store.endAttempt(mail.id, verdict, retryIn);

      const error = verdict.serverFault ?? verdict.results.find((result) => result?.error)?.error;
      if (error) cycle.log.warn(`mail ${mail.id}: ${error}`);
      counts[error ? "notSent" : "sent"]++;
      cycle.progress(`${counts.sent} sent, ${counts.notSent} not sent`);
    }
    return counts;
  } finally {
    transport.close();
  }
}
