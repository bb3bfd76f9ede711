import { type SQL, sql } from "drizzle-orm";
import type { JobWithTerms } from "../../../kernel/jobs/terms.ts";
import { type Enqueued, enqueue } from "../../../store/jobs/enqueue.ts";
import { retry } from "../../../store/jobs/retry.ts";
import type { Write } from "../../../store/write.ts";
import type { PlannedJob } from "../plan.ts";
import { RUN_WATCHER, type Sight, type StepDriver, type StepValue } from "../terms.ts";
import { parts } from "./schema.ts";
import { type Holder, ifSmall, movePart, type Part, saveParts, stepAt } from "./tree.ts";

type Ready = Omit<Part, "trusted" | "output"> & { item: string | null };

/** Tells the steps that come after these that they have one less to wait for. */
export async function releaseSuccessors(write: Write, succeeded: Part[], holders: Map<number, Holder>): Promise<void> {
  const freed = new Map<number, number>();
  for (const { holderId, position, output } of succeeded) {
    const holder = holders.get(holderId) as Holder;
    if (holder.step !== null) continue;
    if (output !== null) holder.justEnded.set(stepAt(holder, position).name, output);
    for (const next of stepAt(holder, position).next)
      freed.set(holder.firstPart + next, (freed.get(holder.firstPart + next) ?? 0) + 1);
  }
  if (freed.size === 0) return;
  await write.db.run(sql`
    update run_parts set awaits = awaits - given.freed, state = case when awaits = given.freed then 'ready' else state end
    from ${write.dialect.given({ id: "integer", freed: "integer" }, [...freed])} where run_parts.id = given.id`);
}

/** Gives the holders' ready parts their jobs, as far as `concurrency` allows. A part that has had one runs that again. */
export async function launchReady(write: Write, live: Holder[]): Promise<void> {
  const ready = await findReady(write, live);
  if (ready.length === 0) return;
  const holders = new Map(live.map((holder) => [holder.id, holder]));
  const holderOf = ({ holderId }: Ready): Holder => holders.get(holderId) as Holder;

  const again = ready.flatMap(({ jobId }) => jobId ?? []);
  if (again.length > 0) await retry(write, { ids: again });
  const fresh = ready.filter(({ jobId }) => jobId === null);
  const [added] = await enqueue(write, [fresh.map((part) => jobFor(part, holderOf(part)))]);
  for (const [index, part] of fresh.entries()) part.jobId = ((added as Enqueued[])[index] as Enqueued).id;
  for (const part of ready) movePart(part, holderOf(part), "active");
  await saveParts(write, ready);
}

async function findReady({ db, dialect }: Write, live: Holder[]): Promise<Ready[]> {
  const item = sql.raw(ifSmall("item"));
  const select = (holder: SQL, order: SQL): Promise<[string][]> =>
    db.values(sql`
      select ${dialect.pack(sql`id, holder_id, position, job_id, ${item}`)} from run_parts
      where ${holder} and state = 'ready' ${order}`);

  const rows: [string][][] = [];
  const unlimited: number[] = [];
  for (const { id, step, steps, total, active, succeeded, broken, cancelled } of live) {
    if (active + succeeded + broken + cancelled === total) continue;
    const most = step === null ? undefined : steps[step]?.concurrency;
    if (most === undefined) unlimited.push(id);
    else if (most > active)
      rows.push(await select(sql`holder_id = ${id}`, sql`order by position limit ${most - active}`));
  }
  if (unlimited.length > 0) rows.push(await select(dialect.among(parts.holderId, unlimited), sql`order by id + 0`));
  return rows.flat().map(([text]) => {
    const [id, holderId, position, jobId, item] = JSON.parse(text);
    return { id, holderId, position, jobId, item, state: "ready" };
  });
}

function jobFor({ id, position, item }: Ready, holder: Holder): JobWithTerms {
  const { run, flow, scope } = holder;
  const step = stepAt(holder, position);
  const { job, priority, driver, takesData, privileged } = (holder.step === null ? step.own : step.each) as PlannedJob;
  const trusted = run.trusted === 1 || !takesData;
  const inherited = {
    origin: { flow, run: String(run.id), step: step.name },
    run: { id: String(run.id), batchId: run.batchId, revisionId: run.revision },
  };
  const allow = run.folders === null ? undefined : { folders: JSON.parse(run.folders) };
  const driven: StepDriver | undefined = driver && {
    ...driver,
    scope,
    step: holder.step ?? position,
    each:
      holder.step === null ? undefined : { index: position, part: id, item: (driver.sees.item && item) || undefined },
    handed: handedOn(holder, driver.sees),
    barred: (privileged && !trusted) || undefined,
  };
  return {
    ...job,
    priority: priority ?? run.priority,
    place: run.place,
    parentId: holder.jobId ?? undefined,
    trusted,
    kept: true,
    watchers: [RUN_WATCHER],
    terms: {
      ...job.terms,
      ...inherited,
      occurrence: run.occurrence === null ? undefined : JSON.parse(run.occurrence),
      trace: holder.trace === null ? undefined : JSON.parse(holder.trace),
      driver: driven,
      allow: allow ? { ...job.terms?.allow, ...allow } : job.terms?.allow,
      lineage: { ...inherited, allow, place: run.place || undefined },
    },
  };
}

/** A step of a chain reads only the step before it, and need not ask for an output that is at hand. */
function handedOn({ justEnded }: Holder, { steps }: Sight): StepValue | undefined {
  const [name] = Array.isArray(steps) && steps.length === 1 ? steps : [];
  const output = name && justEnded.get(name);
  return output ? [name, "succeeded", output] : undefined;
}
