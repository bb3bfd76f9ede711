import type { Conversion, Extension } from "@millrace/sdk";
import type { Offers } from "@millrace/sdk/executor/offers";
import type { RunningJob } from "../../../runner/thread/job.ts";
import type { Calls, Source } from "../protocol.ts";
import type { ProfileSpec } from "../spec.ts";
import type { Meter } from "./meter.ts";

/** What every phase of one attempt is given. */
export interface Work extends Conversion {
  job: RunningJob;
  offers: Offers;
  calls: Calls;
  spec: ProfileSpec;
  source: Source & { size: number };
  meter: Meter;
  /** The names of the job's, the outermost first. */
  extensions: string[];
}

type Hook = "beforeParse" | "afterParse" | "afterFormat" | "afterDelivery";

/** The job's extensions that have a hook, each with its name and what it is told of the job. */
export function hooked(
  { offers, extensions, job, profile, source }: Work,
  hook: Hook,
): [string, Extension, Conversion][] {
  const conversion = {
    job,
    profile,
    source: { name: source.name, contentType: source.contentType, size: source.size },
  };
  return extensions.flatMap((name) => {
    const extension = offers.extensions.get(name);
    return extension?.[hook] ? [[name, extension, conversion] as [string, Extension, Conversion]] : [];
  });
}

/** Where the throttle holds a job between two phases. */
export const betweenPhases = ({ job }: Work): Promise<void> | undefined => job.pause("phase");
