import type { AlertKind, AlertView, DeferredView, Page } from "@millrace/sdk/api";
import { language } from "../i18n/language.ts";
import { texts } from "../i18n/texts.ts";
import * as sources from "../live/sources.ts";
import { may } from "../shell/me.ts";
import { link } from "../shell/route.ts";
import type { AttentionItem, Finder } from "./item.ts";

/** Other finders see their causes directly, and sooner. */
const FOUND_ELSEWHERE: AlertKind[] = [
  "jobs-broken",
  "node-dead",
  "file-missing",
  "throttled",
  "service-not-responding",
  "service-crash-loop",
  "service-failing",
];
const WARNINGS: AlertKind[] = [
  "deadline-near",
  "success-due",
  "job-slow",
  "jobs-unfinished",
  "mail-unfinished",
  "service-late",
];
const MOST_OF_A_KIND = 10;
const A_DAY = 86_400_000;

const t = texts({
  webhook: ["The alerts' webhook fails", "Webhook výstrah selhává", "Webhook výstrah zlyháva"],
  change: ["A deferred change broke off", "Odložená změna selhala", "Odložená zmena zlyhala"],
});

export const openAlerts: Finder = async (api, me) => {
  const { kinds, webhookError } = await sources.alertSummary.load(api);
  const wanted = (Object.keys(kinds) as AlertKind[]).filter((kind) => !FOUND_ELSEWHERE.includes(kind));
  const query = { state: "open", language: language.get(), limit: MOST_OF_A_KIND };
  const pages = await Promise.all(wanted.map((kind) => api.get<Page<AlertView>>("/alerts", { ...query, kind })));
  const items = pages
    .flatMap((page) => page.items)
    .map(
      (alert): AttentionItem => ({
        tone: WARNINGS.includes(alert.kind) ? "queued" : "broken",
        title: alert.title,
        detail: alert.message ?? undefined,
        href: alert.link.startsWith(link("mail")) && !may(me, "operate") ? link("alerts") : alert.link,
      }),
    );
  return webhookError
    ? [...items, { tone: "broken", title: t.webhook, detail: webhookError, href: link("alerts") }]
    : items;
};

/** Nothing mends a change that has broken, so it is shown for a day. */
export const brokenChanges: Finder = async (api) =>
  (await api.get<Page<DeferredView>>("/deferred", { state: "broken", limit: 3 })).items
    .filter(({ endedAt }) => endedAt && Date.now() - Date.parse(endedAt) < A_DAY)
    .map(({ error }) => ({ tone: "broken", title: t.change, detail: error ?? undefined, href: link("changes") }));
