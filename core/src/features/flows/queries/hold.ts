/** How a part gets others below it. */

import type { Trace } from "@millrace/sdk";
import { sql } from "drizzle-orm";
import type { Cell } from "../../../store/database.ts";
import { insertion } from "../../../store/insertion.ts";
import type { Write } from "../../../store/write.ts";
import type { Begun } from "../terms.ts";
import { lockRuns, takeNumbers } from "./numbers.ts";
import { planOf } from "./plans.ts";
import { parts } from "./schema.ts";
import { loadHolders, partsOfJobs, type Run, stepAt } from "./tree.ts";

export type NewHolder = { id: number; run: Pick<Run, "id" | "plan">; flow: string; trace?: Trace } & (
  | { parameters: string }
  | { items: string[]; step: number; scope: number }
);

const HOLDER = {
  id: "integer",
  run_id: "integer",
  flow: "text",
  step: "integer",
  scope: "integer",
  phase: "text",
  first_part: "integer",
  total: "integer",
  trace: "text",
} as const;
const PART = {
  id: "integer",
  holder_id: "integer",
  position: "integer",
  state: "text",
  awaits: "integer",
  item: "text",
} as const;
const PARAMETERS = { holder_id: "integer", parameters: "text" } as const;

export async function addHolders(write: Write, added: NewHolder[]): Promise<void> {
  if (added.length === 0) return;
  const below: { awaits: number; item: string | null }[][] = [];
  for (const holder of added) {
    const steps = (await planOf(write, holder.run.plan))[holder.flow] ?? [];
    below.push(
      "items" in holder
        ? holder.items.map((item) => ({ awaits: 0, item }))
        : steps.map(({ after }) => ({ awaits: after.length, item: null })),
    );
  }

  let next = await takeNumbers(write, "parts", below.flat().length);
  const rows: Record<"holders" | "parts" | "parameters", Cell[][]> = { holders: [], parts: [], parameters: [] };
  for (const [index, holder] of added.entries()) {
    const { id, run, flow, trace } = holder;
    const own = below[index] ?? [];
    const [step, scope] = "items" in holder ? [holder.step, holder.scope] : [null, id];
    rows.holders.push([
      id,
      run.id,
      flow,
      step,
      scope,
      "waking",
      next,
      own.length,
      trace ? JSON.stringify(trace) : null,
    ]);
    if ("parameters" in holder) rows.parameters.push([id, holder.parameters]);
    for (const [position, { awaits, item }] of own.entries())
      rows.parts.push([next++, id, position, awaits === 0 ? "ready" : "pending", awaits, item]);
  }
  for (const [table, columns, values] of [
    ["run_holders", HOLDER, rows.holders],
    ["run_parts", PART, rows.parts],
    ["run_parameters", PARAMETERS, rows.parameters],
  ] as const) {
    if (values.length > 0) await write.db.run(insertion(write, table, columns, values));
  }
}

/** The jobs of sub-flows and forEach steps have begun to wait. One that did so before keeps the parts that it has. */
export async function stepBegun(write: Write, effects: { jobId: number; value: Begun }[]): Promise<void> {
  await lockRuns(write);
  const found = await partsOfJobs(
    write,
    effects.map(({ jobId }) => jobId),
  );
  const known = await loadHolders(
    write,
    [...found.values()].flatMap(({ id, holderId }) => [id, holderId]),
  );
  const added = effects.flatMap(({ jobId, value }): NewHolder[] => {
    const part = found.get(jobId);
    const above = part && known.get(part.holderId);
    if (!above || known.has(part.id)) return [];
    const { id, position } = part;
    const { run, flow, scope } = above;
    const { trace } = value;
    return "items" in value
      ? [{ id, run, flow, trace, items: value.items, step: position, scope }]
      : [{ id, run, trace, flow: stepAt(above, position).flow as string, parameters: value.parameters }];
  });
  await addHolders(write, added);
}

/** The jobs of runs that were open already have begun to wait, in a trace. */
export async function runTraced(write: Write, effects: { jobId: number; value: Trace }[]): Promise<void> {
  await lockRuns(write);
  const given = write.dialect.given(
    { id: "integer", trace: "text" },
    effects.map(({ jobId, value }) => [jobId, JSON.stringify(value)]),
  );
  await write.db.run(sql`
    update run_holders set trace = given.trace from ${given} join runs on runs.id = given.id
    where run_holders.id = runs.root`);
}

export async function stepSkipped(write: Write, effects: { jobId: number }[]): Promise<void> {
  await lockRuns(write);
  const jobIds = effects.map(({ jobId }) => jobId);
  await write.db.update(parts).set({ mark: "skipped" }).where(write.dialect.among(parts.jobId, jobIds));
}
