import type { JobState } from "@millrace/sdk/api";
import { texts } from "../i18n/texts.ts";

/** In the order of a job's life. Importing the SDK's own list would bring all of zod into the page. */
export const STATE_LABELS: Record<JobState, string> = texts({
  scheduled: ["Scheduled", "Naplánováno", "Naplánované"],
  queued: ["Queued", "Ve frontě", "Vo fronte"],
  running: ["Running", "Běží", "Beží"],
  succeeded: ["Succeeded", "Dokončeno", "Dokončené"],
  broken: ["Broken", "Selhalo", "Zlyhalo"],
  cancelled: ["Cancelled", "Zrušeno", "Zrušené"],
});

export const JOB_STATES = Object.keys(STATE_LABELS) as JobState[];

/** Each state lends its colour, as a class, to whatever means the same: waiting, well, wrong. */
export type Tone = JobState;

/** Every poll and sweep of a service is a job in this queue, and they would bury the others. */
export const CYCLES = "system";

export function hasEnded(state: JobState): boolean {
  return state === "succeeded" || state === "broken" || state === "cancelled";
}
