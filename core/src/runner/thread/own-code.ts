/** The features' code that runs in job threads. Each piece is imported when its first job comes. */

import type { Mail } from "@millrace/sdk";
import type { Offers } from "@millrace/sdk/executor/offers";
import type { RunningJob } from "./job.ts";

/** An activity of the plugin `system`. No caller can enqueue it; a feature does, and offers it to the kernel. */
export type OwnActivity = (input: unknown, job: RunningJob, offers: Offers, extensions: string[]) => unknown;

/** Runs around an attempt's extensions and activity, which `next` starts. What it returns is the output. */
export type Driver = (input: unknown, job: RunningJob, next: (input: unknown) => unknown) => unknown;

type Lazy<Piece> = () => Promise<{ default: Piece }>;

export interface OwnCode {
  activities: Record<string, Lazy<OwnActivity>>;
  drivers: Record<string, Lazy<Driver>>;
  /** `job.mail`, which does not wait and so cannot be imported late. */
  mail?(job: RunningJob, mail: Mail): void;
}

const imports = new Map<Lazy<unknown>, ReturnType<Lazy<unknown>>>();

/** `import()` resolves its module anew each time, which costs more than a small job. */
export function imported<Piece>(load: Lazy<Piece>): ReturnType<Lazy<Piece>> {
  if (!imports.has(load)) imports.set(load, load());
  return imports.get(load) as ReturnType<Lazy<Piece>>;
}
