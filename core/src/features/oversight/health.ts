/** The alerts that follow from what the database holds. They cost the jobs nothing: counts are kept anyway. */

import type { AlertKind } from "@millrace/sdk/api";
import { eq, sql } from "drizzle-orm";
import { SYSTEM_QUEUE } from "../../kernel/queues/names.ts";
import type { Session } from "../../store/database.ts";
import { groupBy } from "../../store/group-by.ts";
import { countLanes } from "../../store/jobs/counts.ts";
import { listNodes } from "../../store/nodes.ts";
import { jobsIn } from "../../store/records.ts";
import { jobs } from "../../store/schema.ts";
import type { Write } from "../../store/write.ts";
import { alertChanges, linkTo, type NewAlert, settleAlerts, unresolvedAlerts } from "../alerts/operations.ts";
import { closeReports, spentReports } from "./reports.ts";

/** The origin tells apart the flows and profiles, whose jobs all have one activity. */
function describe({ id, error, terms }: { id: number; error: string | null; terms: string | null }): string {
  const { run: _run, ...origin } = JSON.parse(terms ?? "{}").origin ?? {};
  const names = Object.entries(origin).map((part) => part.join(" "));
  return `#${id}${names.length > 0 ? ` (${names.join(", ")})` : ""}: ${JSON.parse(error ?? "{}").message ?? ""}`;
}

async function brokenJobs(session: Session): Promise<NewAlert[]> {
  const { db, dialect } = session;
  // A service's failed cycle is a broken job there, and the services raise alerts of their own.
  const broken = (await countLanes(session, { stages: ["broken"] })).filter(({ queue }) => queue !== SYSTEM_QUEUE);
  const standing: NewAlert[] = [];
  for (const lanes of groupBy(broken, ({ queue, activity }) => `${queue} ${activity}`)) {
    const [{ queue, activity }] = lanes;
    const count = jobsIn(lanes);
    const [newest] = await db
      .select({ id: jobs.id, error: jobs.error, terms: jobs.terms })
      .from(jobs)
      .where(eq(jobs.id, sql`(${dialect.scan({ lanes, order: "desc", limit: 1 })})`));
    standing.push({
      kind: "jobs-broken",
      key: `${queue} ${activity}`,
      subject: activity,
      count,
      message: newest && describe(newest),
      link: linkTo("jobs", count === 1 && newest ? newest.id : { state: "broken", queue, activity }),
    });
  }
  return standing;
}

/** A dead node leaves the list after a day, which is no recovery. */
async function deadNodes(session: Session): Promise<NewAlert[]> {
  const states = new Map((await listNodes(session)).map(({ name, state }) => [name, state]));
  const known = (await unresolvedAlerts(session, ["node-dead"])).map(({ subject }) => JSON.parse(subject) as string);
  return [...new Set([...states.keys(), ...known])]
    .filter((name) => (states.get(name) ?? "dead") === "dead")
    .map((name) => ({ kind: "node-dead", key: name, subject: name, link: linkTo("start") }));
}

const CAUSES: [AlertKind, (session: Session) => Promise<NewAlert[]>][] = [
  ["jobs-broken", brokenJobs],
  ["node-dead", deadNodes],
];

export async function healthHasChanged(session: Session): Promise<boolean> {
  for (const [kind, standing] of CAUSES) {
    const { raise, resolve } = await alertChanges(session, kind, await standing(session));
    if (raise.length + resolve.length > 0) return true;
  }
  return (await spentReports(session)).length > 0;
}

export async function reviewHealth(write: Write): Promise<void> {
  // Or a node with older counts could raise again what another has just resolved.
  await write.dialect.exclude(write.db, "feature", ["alerts"]);
  for (const [kind, standing] of CAUSES) await settleAlerts(write, kind, await standing(write));
  await closeReports(write, await spentReports(write), false);
}
