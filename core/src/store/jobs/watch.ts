/** How features act on what becomes of jobs, in the same transaction. */
import type { Stage } from "../records.ts";
import type { Write } from "../write.ts";
import type { ClaimedJob } from "./claim.ts";

/** `reopened` is a broken or cancelled job that was retried. */
export type JobEvent = "waiting" | "succeeded" | "broken" | "cancelled" | "reopened" | "removed";

export interface Change {
  id: number;
  event: JobEvent;
}

/** Gets the changes of the jobs that name it, in their order. What it does to jobs is told to the watchers in turn. */
export type Watcher = (write: Write, changes: Change[]) => Promise<void>;

/** Gets what jobs left with their success, before any watcher hears of that. */
export type EffectWriter<Value = never> = (write: Write, effects: { jobId: number; value: Value }[]) => Promise<void>;

/** Sets the `cargo` of its activity's jobs as they are claimed, which spares each a question of its own. */
export type Loader = (write: Write, claimed: ClaimedJob[]) => Promise<void>;

export interface Hooks {
  watchers: Record<string, Watcher>;
  effects: Record<string, EffectWriter>;
  /** By activity. */
  loaders: Record<string, Loader>;
}

export interface Untold {
  changes: (Change & { watchers: string[] })[];
  effects: { name: string; jobId: number; value: unknown }[];
}

function eventOf(from: Stage, to: Stage | null): JobEvent | undefined {
  if (to === null) return "removed";
  if (to === "waiting" || to === "succeeded" || to === "broken" || to === "cancelled") return to;
  return from === "broken" || from === "cancelled" ? "reopened" : undefined;
}

export function noteChanges(
  { untold }: Write,
  moved: { id: number; stage: Stage; watchers?: string | null }[],
  to: Stage | null,
): void {
  for (const { id, stage, watchers } of moved) {
    const event = watchers && eventOf(stage, to);
    if (event) untold.changes.push({ id, event, watchers: watchers.split(",") });
  }
}

export function noteEffects({ untold }: Write, jobId: number, effects: Record<string, unknown[]> = {}): void {
  for (const [name, values] of Object.entries(effects))
    for (const value of values) untold.effects.push({ name, jobId, value });
}

/** A name that no feature answers to is passed over, so that a feature can be taken out. */
export async function tellFeatures(write: Write, hooks: Hooks): Promise<void> {
  const { untold } = write;
  while (untold.changes.length + untold.effects.length > 0) {
    const effects = untold.effects.splice(0);
    const changes = untold.changes.splice(0);
    for (const [name, writer] of Object.entries(hooks.effects)) {
      const own = effects.filter((effect) => effect.name === name);
      if (own.length > 0) await (writer as EffectWriter<unknown>)(write, own);
    }
    for (const [name, watcher] of Object.entries(hooks.watchers)) {
      const own = changes.filter(({ watchers }) => watchers.includes(name));
      if (own.length > 0) await watcher(write, own);
    }
  }
}

export async function loadCargo(write: Write, claimed: ClaimedJob[], { loaders }: Hooks): Promise<void> {
  for (const [name, load] of Object.entries(loaders)) {
    const own = claimed.filter(({ activity }) => activity === name);
    if (own.length > 0) await load(write, own);
  }
}
