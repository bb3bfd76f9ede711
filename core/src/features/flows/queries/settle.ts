/** How the job of a holder ends, once none of its parts is under way. */
import type { JobError } from "@millrace/sdk/api";
import { checkNesting, JsonLimitError } from "@millrace/sdk/json";
import { sql } from "drizzle-orm";
import { endWaiting, type WaitingEnd } from "../../../store/jobs/waiting.ts";
import type { Write } from "../../../store/write.ts";
import { parts } from "./schema.ts";
import { type Holder, stepAt } from "./tree.ts";

/** As for any job's output. */
const MOST_BYTES = 10 * 2 ** 20;
const LONGEST_CAUSE = 2000;

export async function settle(write: Write, idle: Holder[]): Promise<void> {
  if (idle.length === 0) return;
  const done = idle.filter(({ succeeded, total }) => succeeded === total);
  const outputs = await gather(write, done);
  const oversize = done.flatMap(({ id }) => (outputs.has(id) ? [] : id));
  if (oversize.length > 0)
    await write.db.update(parts).set({ mark: "oversize" }).where(write.dialect.among(parts.id, oversize));

  const ends: WaitingEnd[] = [];
  for (const holder of idle) {
    const id = holder.jobId as number;
    if (holder.succeeded === holder.total) ends.push({ id, output: outputs.get(holder.id) ?? "null" });
    else ends.push({ id, error: await errorOf(write, holder) });
  }
  await endWaiting(write, ends);
}

/** The JSON of each holder's output, unless that is too large. The work is done by then, so that is no failure. */
async function gather({ db, dialect }: Write, done: Holder[]): Promise<Map<number, string>> {
  const outputs = new Map<number, string>();
  if (done.length === 0) return outputs;
  const found = new Map(done.map(({ id }) => [id, [] as string[]]));
  const tooLarge = await db.values<[number]>(sql`
    select holder_id from run_parts where ${dialect.among(parts.holderId, [...found.keys()])} group by holder_id
    having sum(octet_length(output) + 1) > ${MOST_BYTES} or max(case when mark = 'oversize' then 1 else 0 end) = 1`);
  for (const [id] of tooLarge) found.delete(id);
  const rows = await db.values<[number, string]>(sql`
    select holder_id, output from run_parts where ${dialect.among(parts.holderId, [...found.keys()])} order by id + 0`);
  for (const [id, output] of rows) found.get(id)?.push(output);

  for (const { id, step, steps } of done) {
    const own = found.get(id);
    if (!own) continue;
    const json = step === null ? `{${own.map((output, at) => `"${steps[at]?.name}":${output}`)}}` : `[${own}]`;
    if (isShallow(json)) outputs.set(id, json);
  }
  return outputs;
}

function isShallow(json: string): boolean {
  try {
    checkNesting(json);
    return true;
  } catch (error) {
    if (error instanceof JsonLimitError) return false;
    throw error;
  }
}

async function errorOf({ db }: Write, holder: Holder): Promise<JobError> {
  const state = holder.broken > 0 ? "broken" : "cancelled";
  const [first] = await db.values<[number, string | null]>(sql`
    select position, (select error from jobs where jobs.id = job_id) from run_parts
    where holder_id = ${holder.id} and state = ${state} order by position limit 1`);
  const [position, error] = first ?? [0, null];
  const which = holder.step === null ? `the step "${stepAt(holder, position).name}"` : `item ${position}`;
  const others = holder[state] > 1 ? ` and ${holder[state] - 1} more` : "";
  if (state === "cancelled") return { message: `${which}${others} ${others ? "were" : "was"} cancelled` };
  const cause = error === null ? "its job has been removed" : (JSON.parse(error) as JobError).message;
  return { message: `${which}${others} broke: ${cause.slice(0, LONGEST_CAUSE)}` };
}
