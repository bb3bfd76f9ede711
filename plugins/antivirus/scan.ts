import { type Job, Snooze } from "@millrace/sdk";
import { askClamd, type Finding } from "./clamd.ts";
import type { Config } from "./options.ts";

export type Hit = Extract<Finding, { kind: "infected" | "past-limit" }>;

/** Nothing if the bytes are clean. While clamd cannot say, the job waits uncharged. */
export async function scan(bytes: AsyncIterable<Uint8Array>, job: Job, config: Config): Promise<Hit | undefined> {
  const finding = await askClamd(bytes, config, job.signal);
  if (finding.kind === "clean") return undefined;
  if (finding.kind !== "unavailable") return finding;
  const message = `waiting for clamd at ${config.clamd}: ${finding.because}`;
  job.log.warn(message);
  throw Object.assign(new Snooze(new Date(Date.now() + config.retryAfter)), { message });
}

/** Follows the name of what was scanned. */
export const wordsFor = (hit: Hit): string =>
  hit.kind === "infected"
    ? `is infected with ${hit.signature}`
    : `cannot be scanned, since it is past ${hit.limit}, which an admin can raise`;

export async function scanInput(
  bytes: AsyncIterable<Uint8Array>,
  job: Job,
  config: Config,
): Promise<{ veto: string } | undefined> {
  const hit = await scan(bytes, job, config);
  return (
    hit && {
      veto: `the input ${wordsFor(hit)}. It stays in quarantine as this job's backup, and a restart scans it again`,
    }
  );
}
