import { sql } from "drizzle-orm";
import type { Write } from "../write.ts";
import { warningAt } from "./warning-time.ts";

/** Later deadlines are found in time without a notice. */
const SOON = 300_000;

export async function addDeadlines(
  write: Write,
  added: { id: number; runAt: number; deadline: number }[],
): Promise<void> {
  if (added.length === 0) return;
  const given = write.dialect.given(
    { job_id: "integer", due_at: "integer", look_at: "integer" },
    added.map(({ id, runAt, deadline }) => [id, deadline, warningAt(runAt, deadline)]),
  );
  await write.db.run(sql`insert into job_deadlines (job_id, due_at, look_at) select * from ${given}`);
  if (added.some(({ deadline }) => deadline < write.now + SOON)) write.notify({ type: "changed", what: "deadlines" });
}
