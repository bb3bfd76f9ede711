import type { JobView, LogLine, Page, Why } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import { type Client, LARGEST_PAGE, pathOf } from "../client/client.ts";
import { hanging, note, printJson } from "../output/terminal.ts";
import { ENDED } from "./filter.ts";

const NOT_WAITING: Why["reason"][] = ["starting", "running", "succeeded", "broken", "cancelled"];
/** The node answers at once when the job ends, so this paces only the log and the progress. */
const PACE = "400ms";

export function formatLogLine({ at, level, message, fields }: LogLine): string {
  const details = fields === undefined || fields === null ? "" : ` ${stringifyJson(fields)}`;
  return `${at} ${level.padEnd(5)} ${hanging(message)}${details}`;
}

/** Shows the log lines after `cursor`, oldest first, and gives the cursor to go on from. */
export async function readLog(
  client: Client,
  id: string,
  show: (line: LogLine) => void,
  cursor?: string,
): Promise<string | undefined> {
  for (;;) {
    const query = { order: "oldest", limit: LARGEST_PAGE, cursor };
    const { items, next }: Page<LogLine> = await client.get(`${pathOf("jobs", id)}/logs`, query);
    for (const line of items) show(line);
    cursor = items.at(-1)?.id ?? cursor;
    if (next === null || items.length === 0) return cursor;
  }
}

/** Shows a job's log until the job has ended, and notes its progress, its failures and why it waits. */
export async function followJob(client: Client, id: string, show: (line: LogLine) => void): Promise<JobView> {
  const path = pathOf("jobs", id);
  const noted = new Map<string, string>();
  function noteChange(topic: string, value: string, text: string): void {
    if (noted.get(topic) !== value) note(hanging(text));
    noted.set(topic, value);
  }

  let cursor: string | undefined;
  for (;;) {
    const job = await client.get<JobView>(path, { wait: PACE });
    cursor = await readLog(client, id, show, cursor);
    if (ENDED.includes(job.state)) return job;

    if (job.progress !== null && job.progress !== undefined) {
      const progress = stringifyJson(job.progress);
      noteChange("progress", progress, `Progress: ${progress}`);
    }
    if (job.state === "running") continue;

    const { reason, holder, message } = await client.get<Why>(`${path}/why`);
    if (NOT_WAITING.includes(reason)) continue;
    if (reason === "retry-wait" && job.error) {
      noteChange("failure", String(job.attempts), `Attempt ${job.attempts} failed: ${job.error.message}`);
    }
    // The message may count down, which is no news.
    noteChange("wait", `${job.attempts} ${reason} ${holder}`, `Waiting (${reason}): ${message}`);
  }
}

/** Follows a job on stderr, and fails unless it succeeds. Prints its output, or with `json` the whole job. */
export async function awaitResult(client: Client, id: string, { json }: { json?: boolean }): Promise<void> {
  note(`Following job ${id}. It goes on if you press Ctrl-C.`);
  const job = await followJob(client, id, (line) => note(formatLogLine(line))).catch((error: Error) => {
    throw new Error(`${error.message}\nJob ${id} was accepted. Look it up with "millrace jobs show ${id}".`);
  });
  if (job.state !== "succeeded") {
    process.exitCode = 1;
    const fate = job.state === "broken" ? `is broken: ${job.error?.message}` : "was cancelled.";
    note(hanging(`error: job ${id} ${fate}`));
  }
  if (json) printJson(job);
  else if (job.state === "succeeded") printJson(job.output);
}

export const FOLLOW_ONE = "follow one job, and print its result";

export function checkWait(id: string | undefined, wait: boolean): void {
  if (wait && id === undefined) throw new Error("--wait follows one job. Give its id, or leave --wait out.");
}
