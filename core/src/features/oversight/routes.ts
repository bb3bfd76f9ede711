import { AlertKind, AlertState, AlertSummary, AlertView, LANGUAGES, type Language } from "@millrace/sdk/api";
import type { Context } from "hono";
import { z } from "zod";
import { type Caller, seesData } from "../../kernel/caller.ts";
import { wrongState } from "../../kernel/usual-refusals.ts";
import { keysetPage, Paging, pageSchema } from "../../routing/paging.ts";
import { recordAt } from "../../routing/record-at.ts";
import { json, OPERATORS, type Route, route, VIEWERS } from "../../routing/route.ts";
import type { AlertRecord } from "../alerts/operations.ts";
import { hasRecipients, type OversightParts } from "./parts.ts";
import { alertView, stateOf } from "./view.ts";

const InLanguage = z.strictObject({
  language: z.enum(LANGUAGES).optional().describe("Of the titles. The default is that of the settings"),
});

export function alertRoutes({ store, services, settings }: OversightParts): Route[] {
  const alertAt = (c: Context): Promise<AlertRecord> => recordAt(c, "alert", store.getAlert);
  const answers = { 200: { description: "The alert", schema: AlertView } };

  function viewOf(alert: AlertRecord, caller: Caller, language: Language = services.language()): AlertView {
    const view = alertView(alert, language);
    return seesData(caller) ? view : { ...view, message: null, withheld: true };
  }

  return [
    route({
      method: "get",
      path: "/alerts",
      id: "listAlerts",
      summary: "List the alerts, newest first",
      roles: VIEWERS,
      query: Paging.extend({ state: AlertState.optional(), kind: AlertKind.optional(), ...InLanguage.shape }),
      answers: { 200: { description: "A page of alerts", schema: pageSchema(AlertView) } },
      async handle({ query: { limit, cursor, language, ...filter }, caller }) {
        const view = (alert: AlertRecord): AlertView => viewOf(alert, caller, language);
        return json(keysetPage(await store.listAlerts(filter, limit + 1, cursor), limit, ({ id }) => id, view));
      },
    }),
    route({
      method: "get",
      path: "/alerts/summary",
      id: "summarizeAlerts",
      summary: "Count the open alerts, and say whether anybody gets them",
      roles: VIEWERS,
      answers: { 200: { description: "The summary", schema: AlertSummary } },
      async handle() {
        const counts = await store.countOpenAlerts();
        const owed = settings().webhook === undefined ? undefined : await store.nextCall();
        return json({
          open: counts.reduce((sum, { open }) => sum + open, 0),
          kinds: Object.fromEntries(counts.map(({ kind, open }) => [kind, open])),
          recipients: hasRecipients(settings()),
          webhookError: JSON.parse(owed?.error ?? "null"),
        } satisfies AlertSummary);
      },
    }),
    route({
      method: "get",
      path: "/alerts/{id}",
      id: "getAlert",
      summary: "Read an alert",
      roles: VIEWERS,
      query: InLanguage,
      answers,
      handle: async ({ c, caller, query }) => json(viewOf(await alertAt(c), caller, query.language)),
    }),
    route({
      method: "post",
      path: "/alerts/{id}/dismiss",
      id: "dismissAlert",
      summary: "Take an alert off the open ones while its cause lasts",
      roles: OPERATORS,
      answers,
      async handle({ c, caller, audit }) {
        const done = await store.dismissAlert((await alertAt(c)).id);
        const alert = await alertAt(c);
        if (!done) throw wrongState("alert", alert.id, stateOf(alert), "only one that is open can be dismissed");
        const view = viewOf(alert, caller);
        audit({ before: { title: view.title, state: "open" }, after: { title: view.title, state: view.state } });
        return json(view);
      },
    }),
  ];
}
