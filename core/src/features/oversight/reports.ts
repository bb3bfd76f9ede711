/** Alerts that stand for jobs or mails: each of those is reported once, and the alert lasts while any is left. */
import { and, eq, isNull, type SQL, sql } from "drizzle-orm";
import type { Session } from "../../store/database.ts";
import { insertion } from "../../store/insertion.ts";
import type { Write } from "../../store/write.ts";
import {
  type AlertRecord,
  alerts,
  findAlertByKey,
  linkTo,
  type NewAlert,
  raiseAlert,
  reportedItems,
  resolveWhere,
} from "../alerts/operations.ts";
import { stillPending } from "../mail/operations.ts";

const IDS_NAMED = 20;
/** Or a queue that stands still would raise an alert a second, for as long as jobs come due. */
const MOST_ALERTS_OF_A_SUBJECT = 10;

const NOT_DONE = sql`(select stage not in ('succeeded', 'cancelled') from jobs where id = item_id)`;
/** Whether a row of `reported_items` still gives cause. */
const STANDS = {
  "deadline-near": NOT_DONE,
  "deadline-missed": NOT_DONE,
  "jobs-unfinished": sql`(
    select stage not in ('succeeded', 'cancelled', 'broken') and coalesce(reopened_at, 0) = opening from jobs where id = item_id)`,
  "mail-unfinished": stillPending(sql`item_id`, sql`opening`),
};
export type ReportKind = keyof typeof STANDS;

export interface Item {
  id: number;
  /** Changes when it is reopened, and may then be reported again. */
  opening: number;
}

/** Those of the items that are new join the alert of this key. Answers with their number. */
export async function report(
  write: Write,
  alert: Omit<NewAlert, "kind" | "link"> & { kind: ReportKind },
  items: Item[],
  linkFor: (only: Item | undefined) => string,
): Promise<number> {
  const { db, dialect } = write;
  const { kind } = alert;
  const ids = items.map(({ id }) => id);
  const known = await db
    .select()
    .from(reportedItems)
    .where(and(eq(reportedItems.kind, kind), dialect.among(reportedItems.itemId, ids)));
  const seen = new Set(known.map(({ itemId, opening }) => `${itemId} ${opening}`));
  const fresh = items.filter(({ id, opening }) => !seen.has(`${id} ${opening}`));
  if (fresh.length === 0) return 0;

  const held = await findAlertByKey(write, alert);
  const count = (held?.count ?? 0) + fresh.length;
  const named = fresh.slice(0, IDS_NAMED).map(({ id }) => `#${id}`);
  const listed = `${named.join(", ")}${count > named.length ? ", …" : ""}`;
  const message = alert.message ? `${listed}: ${alert.message}` : listed;
  await raiseAlert(write, { ...alert, count, message, link: linkFor(count === 1 ? fresh[0] : undefined) });
  const { id: alertId } = (await findAlertByKey(write, alert)) as AlertRecord;
  const insert = insertion(
    write,
    "reported_items",
    { kind: "text", item_id: "integer", opening: "integer", alert_id: "integer" },
    fresh.map(({ id, opening }) => [kind, id, opening, alertId]),
  );
  await db.run(sql`${insert} where true on conflict do nothing`);
  return fresh.length;
}

export interface ReportedJob extends Item {
  activity: string;
  terms: string | null;
}

async function isCrowded({ db }: Session, kind: ReportKind, subject: string): Promise<boolean> {
  const same = and(eq(alerts.kind, kind), isNull(alerts.resolvedAt), eq(alerts.subject, JSON.stringify(subject)));
  return (await db.select({ id: alerts.id }).from(alerts).where(same)).length >= MOST_ALERTS_OF_A_SUBJECT;
}

/** One alert for each flow, rule, profile or activity in each `round`, until it has many: then one takes all the rest. */
export async function reportJobs(write: Write, kind: ReportKind, round: number, jobs: ReportedJob[]): Promise<number> {
  const groups = new Map<string, { field: string; subject: string; items: Item[] }>();
  for (const job of jobs) {
    const names = { ...JSON.parse(job.terms ?? "{}").origin, activity: job.activity };
    const field = ["flow", "rule", "profile"].find((each) => names[each]) ?? "activity";
    const key = `${round} ${field} ${names[field]}`;
    if (!groups.has(key)) groups.set(key, { field, subject: names[field], items: [] });
    groups.get(key)?.items.push(job);
  }
  let reported = 0;
  for (const [ofRound, { field, subject, items }] of groups) {
    const key = (await isCrowded(write, kind, subject)) ? `rest ${field} ${subject}` : ofRound;
    const linkFor = (only: Item | undefined): string => linkTo("jobs", only?.id ?? { [field]: subject });
    reported += await report(write, { kind, key, subject }, items, linkFor);
  }
  return reported;
}

/** The newest item is the last to end, so it is looked at first. */
const isSpent = (kind: ReportKind): SQL | undefined =>
  and(
    eq(alerts.kind, kind),
    isNull(alerts.resolvedAt),
    sql`(select item_id from reported_items where alert_id = alerts.id and ${STANDS[kind]} order by item_id desc limit 1) is null`,
  );

/** The alerts that none of their items gives cause for any more. */
export async function spentReports({ db }: Session, kinds = Object.keys(STANDS) as ReportKind[]): Promise<number[]> {
  const spent = kinds.map((kind) => sql`select id from alerts where ${isSpent(kind)}`);
  return (await db.values<[number]>(sql.join(spent, sql` union all `))).flat();
}

export async function closeReports(write: Write, ids: number[], quietly: boolean): Promise<void> {
  if (ids.length === 0) return;
  await resolveWhere(write, write.dialect.among(alerts.id, ids), quietly);
  await write.db.delete(reportedItems).where(write.dialect.among(reportedItems.alertId, ids));
}
