import { type SQL, sql } from "drizzle-orm";
import { groupBy } from "../../../store/group-by.ts";
import type { Watcher } from "../../../store/jobs/watch.ts";
import { RULES } from "../watcher-name.ts";

/**
 * A job's row in `rule_runs` goes with its success, and otherwise stays for as long as the job can be retried. An
 * occurrence has succeeded when the last of its rows goes that way.
 */
export const watchRuns: Watcher = async (write, changes) => {
  const { db, dialect, now } = write;
  const last = new Map(changes.flatMap(({ id, event }) => (event === "waiting" ? [] : [[id, event] as const])));
  if (last.size === 0) return;
  const those = (...events: string[]): SQL | undefined => {
    const ids = [...last].flatMap(([id, event]) => (events.includes(event) ? [id] : []));
    return ids.length > 0 ? dialect.among(sql`job_id`, ids) : undefined;
  };
  const ofRules = sql`name in (select rule from rule_runs where ${dialect.among(sql`job_id`, [...last.keys()])})`;
  // Locked first, or two nodes that end the last two jobs of an occurrence would each see the other's row.
  await db.run(sql`
    update rule_states set ends = ends + 1
    where name in (select name from rule_states where ${ofRules} order by name ${dialect.forUpdate})`);
  write.notify({ type: "changed", what: RULES });

  const [stopped, reopened, removed] = [those("broken", "cancelled"), those("reopened"), those("removed")];
  if (stopped) await db.run(sql`update rule_runs set going = 0 where ${stopped}`);
  if (reopened) await db.run(sql`update rule_runs set going = 1 where ${reopened}`);
  if (removed) await db.run(sql`delete from rule_runs where ${removed}`);
  const succeeded = those("succeeded");
  if (!succeeded) return;

  const complete = await db.values<[string]>(sql`
    select ${dialect.pack(sql`rule, due_at, cycle_day`)} from rule_runs as own where ${succeeded}
    group by rule, due_at, serial, cycle_day
    having count(*) = (select count(*) from rule_runs where rule = own.rule and going in (0, 1) and due_at = own.due_at and serial = own.serial)`);
  await db.run(sql`delete from rule_runs where ${succeeded}`);
  const successes = complete.map(([text]) => JSON.parse(text) as [string, number, number | null]);
  const rows = groupBy(successes, ([rule]) => rule).map((runs) => {
    const days = runs.flatMap(([, , day]) => day ?? []);
    return [runs[0][0], Math.max(...runs.map(([, dueAt]) => dueAt)), days.length > 0 ? Math.max(...days) : null];
  });
  if (rows.length === 0) return;
  await db.run(sql`
    update rule_states set success_ended_at = ${now},
      success_due_at = case when success_due_at > given.due_at then success_due_at else given.due_at end,
      succeeded_day = case when succeeded_day > given.day then succeeded_day else coalesce(given.day, succeeded_day) end
    from ${dialect.given({ name: "text", due_at: "integer", day: "integer" }, rows)} where rule_states.name = given.name`);
};
