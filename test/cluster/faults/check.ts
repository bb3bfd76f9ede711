/** The verdict of the fault test. It asks no node: it reads the tables, a trigger's notes, and the jobs' own trace. */

/** Notes each write of an outcome, in the transaction that makes it. */
export const NOTE_OUTCOMES = `
  create table outcomes (job bigint, was text, holder text, stage text, output text);
  create function note_outcome() returns trigger language plpgsql as $$ begin
    insert into public.outcomes values (new.id, old.stage, old.node, new.stage, new.output);
    return null;
  end $$;
  create trigger note after update of stage on millrace.jobs for each row
    when (new.stage in ('succeeded', 'broken', 'cancelled')) execute function note_outcome()`;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

export async function gather({ sql, trace }) {
  const jobs = await sql("select id, stage, input::json, output::json from millrace.jobs where activity = 'lab.task'");
  const outcomes = await sql("select job, was, holder, stage, output::json from outcomes");
  return { jobs, outcomes, trace: trace().map((line, place) => ({ ...line, place })) };
}

/** Sentences, each starting with the promise that was broken. */
export function violations({ accepted, frozenRunners, jobs, outcomes, trace }) {
  const found = [];
  const byId = new Map(jobs.map((job) => [job.id, job]));
  const byNumber = groupBy(jobs, ({ input }) => input.number);
  const byParent = groupBy(jobs, ({ input }) => input.parent);
  const outcomesOf = groupBy(outcomes, ({ job }) => job);
  const linesOf = groupBy(trace, ({ id }) => id);
  const endOf = (id) => linesOf.get(id)?.find(({ event, run }) => event === "end" && run === byId.get(id)?.output?.run);

  for (const { id, input } of accepted) {
    const copies = (byNumber.get(input.number) ?? []).map((job) => job.id);
    if (copies.join() !== id) found.push(`accepted: job ${id} is stored as [${copies}]`);

    const run = byId.get(id)?.output?.run;
    const children = (byParent.get(id) ?? []).map(({ input }) => `${input.place} of ${input.run}`).sort();
    const wanted = Array.from({ length: run ? input.children : 0 }, (_, place) => `${place} of ${run}`);
    if (children.join() !== wanted.join()) found.push(`children: job ${id} has [${children}], not [${wanted}]`);
  }

  for (const { id, stage } of jobs) {
    const written = outcomesOf.get(id) ?? [];
    if (stage !== "succeeded") found.push(`ended: job ${id} is ${stage}`);
    else if (written.length !== 1) found.push(`one outcome: job ${id} has ${written.length}`);
    else if (written[0].was !== "claimed" || written[0].holder !== written[0].output.node)
      found.push(`one outcome: that of job ${id} is from ${written[0].output.node}, which did not hold it`);
    else if (!endOf(id)) found.push(`one outcome: that of job ${id} is of no run that ended`);
  }

  for (const [key, line] of groupBy(accepted, ({ lockKey }) => lockKey)) {
    for (let index = 1; key && index < line.length; index++) {
      const [earlier, later] = [line[index - 1].id, line[index].id];
      const next = linesOf.get(later)?.[0];
      // A runner that was itself frozen cannot help running on for a moment when it wakes.
      const last = linesOf.get(earlier)?.findLast((each) => each === endOf(earlier) || !frozenRunners.has(each.runner));
      if (next && !(last?.place < next.place)) found.push(`order: on ${key}, job ${later} ran before ${earlier} ended`);
    }
  }
  return found;
}
