import { eq } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import { ancestorsOf, type PlannedStep } from "../plan.ts";
import type { StepDriver, StepValue, Values, ValuesWanted } from "../terms.ts";
import { parts, runParameters } from "./schema.ts";
import { loadHolders } from "./tree.ts";

const positions = new WeakMap<PlannedStep[], Map<string, number>>();

function positionOf(steps: PlannedStep[], name: string): number {
  if (!positions.has(steps)) positions.set(steps, new Map(steps.map((step, position) => [step.name, position])));
  return positions.get(steps)?.get(name) as number;
}

export async function parametersOf({ db }: Session, holderId: number): Promise<string | undefined> {
  return (await db.select().from(runParameters).where(eq(runParameters.holderId, holderId)))[0]?.parameters;
}

/** What a step's expressions need and its thread does not have. Nothing if the run is no longer kept. */
export async function runValues(
  session: Session,
  { scope, step, each }: Pick<StepDriver, "scope" | "step" | "each">,
  wanted: ValuesWanted,
): Promise<Values | undefined> {
  const { db, dialect } = session;
  const holder = (await loadHolders(session, [scope])).get(scope);
  if (!holder) return undefined;
  const { steps, firstPart } = holder;
  const values: Values = { steps: [] };
  if (wanted.parameters) values.parameters = await parametersOf(session, scope);
  if (wanted.item && each)
    values.item = (await db.select({ item: parts.item }).from(parts).where(eq(parts.id, each.part)))[0]?.item as string;

  const which =
    wanted.steps === "all" ? [...ancestorsOf(steps, step)] : wanted.steps.map((name) => positionOf(steps, name));
  if (which.length === 0) return values;
  const ids = which.map((position) => firstPart + position);
  const rows = await db
    .select({ position: parts.position, mark: parts.mark, output: parts.output })
    .from(parts)
    .where(dialect.among(parts.id, ids));
  values.steps = rows
    .sort((a, b) => a.position - b.position)
    .map(({ position, mark, output }): StepValue => {
      const { name } = steps[position] as PlannedStep;
      return [name, mark === "skipped" ? mark : "succeeded", mark === "oversize" ? null : output];
    });
  return values;
}
