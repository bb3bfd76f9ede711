/** From the names and options in a profile to the plugins' code. */
import { type ChannelHandle, type InputSchema, PermanentError } from "@millrace/sdk";
import { checkInput } from "@millrace/sdk/executor/check-input";
import type { RunningJob } from "../../../runner/thread/job.ts";
import { optionsIn, type Section } from "../options.ts";
import type { ProfileSpec } from "../spec.ts";
import { callsOf } from "./calls.ts";

const MOST_SPECS = 500;
const specs = new Map<string, ProfileSpec>();

/** A version never changes, so a thread asks for each once. */
export async function specOf(job: RunningJob, profile: string, version: number): Promise<ProfileSpec> {
  const key = `${profile} ${version}`;
  let spec = specs.get(key);
  if (!spec) {
    spec = await callsOf(job).spec(profile, version);
    if (specs.size >= MOST_SPECS) specs.clear();
    specs.set(key, spec);
  }
  return spec;
}

/** Not a PermanentError: the next attempt may be on a node that has it. */
export function loaded<Way>(way: Way | undefined, kind: "format" | "channel" | "activity", name: string): Way {
  if (way) return way;
  throw new Error(`the ${kind} ${name} is not loaded on this node. GET /api/v1/plugins shows why.`);
}

async function withSecrets(job: RunningJob, names: string[], value: unknown): Promise<unknown> {
  if (typeof value !== "object" || value === null) return value;
  const { secret, ...others } = value as { secret?: string };
  if (secret !== undefined && names.includes(secret) && Object.keys(others).length === 0) return job.secret(secret);
  const entries = await Promise.all(
    Object.entries(value).map(async ([key, inner]) => [key, await withSecrets(job, names, inner)] as const),
  );
  return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
}

const checked = new WeakMap<object, unknown>();

/** With their secrets and defaults. `field` is where the part stands in the profile. */
export async function optionsOf(
  job: RunningJob,
  { options: schema }: { options?: InputSchema },
  section: Section,
  part: object,
  field: string = section,
): Promise<unknown> {
  const names = job.terms.allow?.secrets;
  if (checked.has(part)) return checked.get(part);
  const given = names?.length ? await withSecrets(job, names, optionsIn(section, part)) : optionsIn(section, part);
  try {
    const options = schema ? (await checkInput(schema, given)).value : given;
    // A secret may change while the profile does not.
    if (!names?.length) checked.set(part, options);
    return options;
  } catch (error) {
    const faults = (error as Error).message.replace(/(^|; )input/g, `$1${field}`);
    throw new PermanentError(`the profile cannot work: ${faults}`);
  }
}

export function handleOf(job: RunningJob, profile: string): ChannelHandle {
  const { signal, log, fetch, path, address } = job;
  return { profile, signal, log, fetch, path, address };
}
