import { sql } from "drizzle-orm";
import { jobSecrets, jobSteps, jobs } from "../schema.ts";
import { addJobSecrets } from "../secrets.ts";
import type { Write } from "../write.ts";
import { admit } from "./lock-line.ts";
import { idsOf, type Standing } from "./move.ts";
import { type Acted, actOn, type Selection } from "./selection.ts";

export interface Correction {
  /** JSON. */
  input?: string;
  /** Those of the new input. */
  secrets?: string;
  forgetSteps?: boolean;
  /** The input is not an admin's. */
  distrust?: boolean;
}

const canBeRetried = ({ stage, failures, replacedBy }: Standing): boolean =>
  replacedBy === null && (stage === "broken" || stage === "cancelled" || (stage === "scheduled" && failures > 0));

/** Runs broken and cancelled jobs again with a full set of attempts, and those that await a retry at once. */
export function retry(
  write: Write,
  selection: Selection,
  { input, secrets, forgetSteps, distrust }: Correction = {},
): Promise<Acted> {
  const { db, dialect, now } = write;
  return actOn(write, selection, canBeRetried, async (held) => {
    const ids = idsOf(held);
    const failures = sql`case when stage = 'scheduled' then failures else 0 end`;
    await db
      .update(jobs)
      .set({
        failures,
        reopenedAt: sql`case when stage = 'scheduled' then reopened_at else ${now} end`,
        rescues: 0,
        runAt: now,
        endedAt: null,
        progress: null,
        input,
        trusted: distrust ? 0 : undefined,
      })
      .where(dialect.among(jobs.id, ids));
    if (input !== undefined) await db.delete(jobSecrets).where(dialect.among(jobSecrets.jobId, ids));
    if (secrets && ids.length > 0)
      await addJobSecrets(
        write,
        ids.map((id) => [id, secrets]),
      );
    if (forgetSteps) await db.delete(jobSteps).where(dialect.among(jobSteps.jobId, ids));
    await admit(write, held);
  });
}
