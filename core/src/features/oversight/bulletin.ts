import type { AlertView, Language } from "@millrace/sdk/api";

const LISTED = { inMail: 50, inWebhook: 1000 };

const WORDS = {
  en: { raised: "Alerts", recovered: "Recovered", more: "More", all: "All alerts", passed: "already recovered" },
  cs: { raised: "Výstrahy", recovered: "Vyřešeno", more: "Další", all: "Všechny výstrahy", passed: "již vyřešeno" },
  sk: { raised: "Výstrahy", recovered: "Vyriešené", more: "Ďalšie", all: "Všetky výstrahy", passed: "už vyriešené" },
};

export interface Bulletin {
  subject: string;
  text: string;
  /** What the webhook gets. */
  body: object;
}

const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
/** Set off, so that no line of an error passes for one of ours. */
const quoted = (text: string): string[] => text.split(/\r?\n/).map((line) => `  > ${oneLine(line)}`);
const toSecond = (instant: string): string => `${instant.slice(0, 10)} ${instant.slice(11, 19)} UTC`;
/** Chat tools read `text`, and take `<…>` in it for a mention or a link. */
const forChat = (text: string): string =>
  text.replace(/[&<>]/g, (sign) => ({ "&": "&amp;", "<": "&lt;" })[sign] ?? "&gt;");

/** One message for a group of alerts. One that came and went since the last is news of both. */
export function bulletinOf(id: string, all: AlertView[], language: Language, site: string): Bulletin {
  const words = WORDS[language];
  const raised = all.filter(({ state, sentAt }) => state !== "resolved" || sentAt === null);
  const recovered = all.filter(({ state, sentAt }) => state === "resolved" && sentAt !== null);
  function titleOf({ title, state, sentAt, count }: AlertView): string {
    if (state !== "resolved") return oneLine(title);
    // Its last count is only how many were left at the last look.
    const bare = oneLine(count === null ? title : title.replace(/: \d+$/, ""));
    return sentAt ? `${words.recovered}: ${bare}` : `${bare} (${words.passed})`;
  }
  const urlOf = (link: string): string => `${site}/${link}`;

  const ordered = [...raised, ...recovered];
  const listed = ordered.slice(0, LISTED.inMail);
  const counts = [[words.raised, raised.length] as const, [words.recovered, recovered.length] as const];
  const summary = counts.flatMap(([word, count]) => (count > 0 ? [`${word}: ${count}`] : [])).join(", ");
  const footer = [
    ...(all.length > listed.length ? [`${words.more}: ${all.length - listed.length}`] : []),
    `${words.all}: ${urlOf("#/alerts")}`,
  ];
  const entries = listed.map((alert) => [
    titleOf(alert),
    ...(alert.message && raised.includes(alert) ? quoted(alert.message) : []),
    `  ${[alert.raisedAt, alert.resolvedAt].flatMap((at) => (at ? [toSecond(at)] : [])).join(" – ")}`,
    `  ${urlOf(alert.link)}`,
  ]);
  const withUrls = (some: AlertView[]): object[] =>
    some.slice(0, LISTED.inWebhook).map((alert) => ({ ...alert, url: urlOf(alert.link) }));

  return {
    subject: `[Millrace] ${listed[0] && all.length === 1 ? titleOf(listed[0]) : summary}`,
    text: `${[...entries, footer].map((lines) => lines.join("\n")).join("\n\n")}\n`,
    body: {
      id,
      text: forChat([...listed.map(titleOf), ...footer].join("\n")),
      alerts: withUrls(raised),
      recovered: withUrls(recovered),
    },
  };
}
