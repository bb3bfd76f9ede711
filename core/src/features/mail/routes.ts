import { MailState, MailView } from "@millrace/sdk/api";
import type { Context } from "hono";
import { z } from "zod";
import { iso, isoOrNull } from "../../kernel/iso.ts";
import { wrongState } from "../../kernel/usual-refusals.ts";
import { keysetPage, Paging, pageSchema } from "../../routing/paging.ts";
import { recordAt } from "../../routing/record-at.ts";
import { integerParameter, json, OPERATORS, type Route, route } from "../../routing/route.ts";
import type { MailStore } from "./operations.ts";
import type { MailRecord } from "./schema.ts";

const ALLOWED = {
  retry: "only one that has not been sent can be retried",
  cancel: "only one that is pending or has failed can be cancelled",
};

function viewOf(mail: MailRecord, obstacle: string | undefined): MailView {
  const { id, state, messageId, jobId, attempts, error } = mail;
  const waits = error === null ? "it waits for its turn" : "the last attempt failed, and it waits for the next";
  return {
    id: String(id),
    state,
    subject: JSON.parse(mail.subject),
    recipients: JSON.parse(mail.recipients),
    key: JSON.parse(mail.key ?? "null"),
    messageId,
    jobId: jobId === null ? null : String(jobId),
    attempts,
    error: JSON.parse(error ?? "null"),
    why: state === "pending" ? (obstacle ?? waits) : null,
    createdAt: iso(mail.createdAt),
    nextAttemptAt: isoOrNull(mail.dueAt),
    endedAt: isoOrNull(mail.endedAt),
  };
}

/** `obstacle` says what holds up the whole outbox, if anything does. */
export function mailRoutes(store: MailStore, obstacle: () => Promise<string | undefined>): Route[] {
  const mailAt = (c: Context): Promise<MailRecord> => recordAt(c, "mail", store.getMail);
  const answers = { 200: { description: "The mail", schema: MailView } };

  const change = (verb: "retry" | "cancel", summary: string): Route =>
    route({
      method: "post",
      path: `/mail/{id}/${verb}`,
      id: `${verb}Mail`,
      summary,
      roles: OPERATORS,
      answers,
      async handle({ c, audit }) {
        const before = await mailAt(c);
        const done = await store[`${verb}Mail`](before.id);
        const after = await mailAt(c);
        if (!done) throw wrongState("mail", after.id, after.state, ALLOWED[verb]);
        audit({ before: { state: before.state }, after: { state: after.state } });
        return json(viewOf(after, await obstacle()));
      },
    });

  return [
    route({
      method: "get",
      path: "/mail",
      id: "listMail",
      summary: "List the outbox, newest first",
      roles: OPERATORS,
      query: Paging.extend({
        state: MailState.optional(),
        job: integerParameter(z.int().min(1)).optional().describe("The id of the job that made it"),
      }),
      answers: { 200: { description: "A page of mails", schema: pageSchema(MailView) } },
      async handle({ query: { limit, cursor, ...filter } }) {
        const [rows, why] = await Promise.all([store.listMails(filter, limit + 1, cursor), obstacle()]);
        const view = (mail: MailRecord): MailView => viewOf(mail, why);
        return json(keysetPage(rows, limit, ({ id }) => id, view));
      },
    }),
    route({
      method: "get",
      path: "/mail/{id}",
      id: "getMail",
      summary: "Read how a mail has fared with each recipient",
      roles: OPERATORS,
      answers,
      handle: async ({ c }) => json(viewOf(await mailAt(c), await obstacle())),
    }),
    change("retry", "Try a mail now, for the recipients who have not got it"),
    change("cancel", "Give up a mail that is pending or has failed"),
  ];
}
