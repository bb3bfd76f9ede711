import { insertion } from "../insertion.ts";
import type { Write } from "../write.ts";
import { warningAt } from "./warning-time.ts";

/** Later deadlines are found in time without a notice. */
const SOON = 300_000;

export async function addDeadlines(
  write: Write,
  added: { id: number; runAt: number; deadline: number }[],
): Promise<void> {
  if (added.length === 0) return;
  const rows = added.map(({ id, runAt, deadline }) => [id, deadline, warningAt(runAt, deadline)]);
  await write.db.run(
    insertion(write, "job_deadlines", { job_id: "integer", due_at: "integer", look_at: "integer" }, rows),
  );
  if (added.some(({ deadline }) => deadline < write.now + SOON)) write.notify({ type: "changed", what: "deadlines" });
}
