import type { JobError } from "@millrace/sdk/api";
import { sql } from "drizzle-orm";
import type { Cell } from "../database.ts";
import { groupBy } from "../group-by.ts";
import { insertion } from "../insertion.ts";
import type { Stage } from "../records.ts";
import type { Write } from "../write.ts";
import { touchKeys } from "./lock-line.ts";
import { account, type Standing } from "./move.ts";

/** Every way in which a claim ends but success. `suspicion` raises the job's own, if higher. */
export type Setback =
  | { kind: "failed"; error: JobError; retryIn: number | null; holdKey: boolean; suspicion?: number }
  | { kind: "snoozed"; runIn: number }
  /** Through no fault of the job, which goes back uncharged. One that had not started leaves no trace. */
  | { kind: "interrupted"; error?: JobError; suspicion?: number }
  | { kind: "cancelled" };

interface Entry {
  job: Standing;
  startedAt: number | null;
  endedAt: number;
  setback: Setback;
}

function nextStage({ job, setback }: Entry): Stage {
  if (job.stopRequested) return "cancelled";
  switch (setback.kind) {
    case "failed":
      return setback.retryIn === null ? "broken" : "scheduled";
    case "snoozed":
      return "scheduled";
    case "interrupted":
      return "ready";
    case "cancelled":
      return "cancelled";
  }
}

/** Takes held, claimed jobs to where their setbacks lead, and keeps the attempts. */
export async function recordSetbacks(write: Write, entries: Entry[]): Promise<void> {
  if (entries.length === 0) return;
  const changes: Cell[][] = [];
  const history: Cell[][] = [];
  for (const entry of entries) {
    const { job, startedAt, endedAt, setback } = entry;
    const stage = nextStage(entry);
    const failed = setback.kind === "failed";
    const charged = failed || (setback.kind === "cancelled" && startedAt !== null);
    const error = "error" in setback && setback.error ? JSON.stringify(setback.error) : null;
    const wait = failed ? setback.retryIn : setback.kind === "snoozed" ? setback.runIn : null;
    const runAt = stage === "scheduled" ? write.now + (wait ?? 0) : job.runAt;
    const holdsKey = stage !== "cancelled" && (!failed || setback.holdKey);

    if (stage === "scheduled") write.dueAt(runAt);
    if (!holdsKey) touchKeys(write, [job]);
    // biome-ignore format: in the order of CHANGE
    changes.push([
      job.id, stage, job.attempts + Number(charged), job.failures + Number(failed),
      ("suspicion" in setback && setback.suspicion) || 0, holdsKey ? job.lockTurn : null, runAt,
      startedAt ?? job.startedAt, stage === "broken" || stage === "cancelled" ? endedAt : null, failed ? error : null,
    ]);
    if (startedAt !== null || failed) {
      history.push([job.id, job.fence, job.attempts + 1, setback.kind, job.node, startedAt ?? endedAt, endedAt, error]);
    }
  }

  await write.db.run(sql`
    update jobs set stage = given.stage, lease = null, running = 0, stop_requested = 0,
      attempts = given.attempts, failures = given.failures, lock_turn = given.lock_turn, run_at = given.run_at,
      suspicion = case when given.suspicion > jobs.suspicion then given.suspicion else jobs.suspicion end,
      started_at = given.started_at, ended_at = given.ended_at, error = coalesce(given.error, jobs.error)
    from ${write.dialect.given(CHANGE, changes)} where jobs.id = given.id`);
  if (history.length > 0) await write.db.run(insertion(write, "attempts", ATTEMPT, history));
  for (const same of groupBy(entries, nextStage))
    account(
      write,
      same.map(({ job }) => job),
      nextStage(same[0]),
    );
}

const CHANGE = {
  id: "integer",
  stage: "text",
  attempts: "integer",
  failures: "integer",
  suspicion: "integer",
  lock_turn: "integer",
  run_at: "integer",
  started_at: "integer",
  ended_at: "integer",
  error: "text",
} as const;

const ATTEMPT = {
  job_id: "integer",
  fence: "integer",
  number: "integer",
  outcome: "text",
  node: "text",
  started_at: "integer",
  ended_at: "integer",
  error: "text",
} as const;
