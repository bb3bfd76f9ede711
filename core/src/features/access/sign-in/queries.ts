import { and, eq, gt, inArray, lte, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import type { Write } from "../../../store/write.ts";
import { signInFailures } from "../schema.ts";
import { BACKOFFS, type Tally, waitLeft, withFailure } from "./backoff.ts";

/** One count that a guess adds to. */
export interface Counter {
  kind: keyof typeof BACKOFFS;
  hash: string;
}

async function talliesOf({ db }: Session, counters: Counter[]): Promise<Map<string, Tally>> {
  const hashes = counters.map(({ hash }) => hash);
  const rows = await db.select().from(signInFailures).where(inArray(signInFailures.hash, hashes));
  return new Map(rows.map((row) => [row.hash, row]));
}

/** The milliseconds until a guess is allowed. */
export async function waitToGuess(session: Session, counters: Counter[]): Promise<number> {
  const tallies = await talliesOf(session, counters);
  const waits = counters.map(({ kind, hash }) => {
    const tally = tallies.get(hash);
    return tally ? waitLeft(BACKOFFS[kind], tally, session.clock()) : 0;
  });
  return Math.max(...waits);
}

/** Counts a guess as wrong before it is checked, so that many at once gain nothing; or answers with the wait. */
export async function chargeGuess(write: Write, counters: Counter[]): Promise<number> {
  const { db, dialect } = write;
  await dialect.exclude(db, "name", ["sign-in failures"]);
  const wait = await waitToGuess(write, counters);
  if (wait > 0) return wait;
  const now = write.clock();
  await db.delete(signInFailures).where(lte(signInFailures.forgivenAt, now));
  const tallies = await talliesOf(write, counters);
  for (const { kind, hash } of counters) {
    const tally = withFailure(BACKOFFS[kind], tallies.get(hash), now);
    const row = { ...tally, forgivenAt: now + tally.failures * BACKOFFS[kind].forgiveEvery };
    await db.delete(signInFailures).where(eq(signInFailures.hash, hash));
    await db.insert(signInFailures).values({ hash, ...row });
  }
  return 0;
}

/** The guess was right. The shared counts lose only this one, or a guesser could clear them with its own account. */
export async function refundGuess({ db, dialect }: Write, counters: Counter[]): Promise<void> {
  await dialect.exclude(db, "name", ["sign-in failures"]);
  for (const { kind, hash } of counters) {
    await db
      .update(signInFailures)
      .set({ failures: kind === "guesser" ? 0 : sql`failures - 1` })
      .where(and(eq(signInFailures.hash, hash), gt(signInFailures.failures, 0)));
  }
}
