import { PermanentError } from "@millrace/sdk";
import { parseJson } from "@millrace/sdk/json";
import type { RunningJob } from "../../../runner/thread/job.ts";
import { SizedCache } from "../sized-cache.ts";
import type { StepDriver, StepValue, Values, ValuesWanted } from "../terms.ts";

/** Parameters and outputs never change, and the id of a scope is never used again. */
const known = new SizedCache<unknown>(24_000_000);

function stepOf([name, state, output]: StepValue): unknown {
  if (output !== null) return { state, output: parseJson(output) };
  throw new PermanentError(
    `the output of the step "${name}" was too large to gather: the limit is 10 MB. Let its parts return less, such as the paths of files.`,
  );
}

/** What a step's expressions see. It asks the node once at most, and only for what this thread has not met. */
export async function scopeOf(job: RunningJob): Promise<Record<string, unknown>> {
  const { sees, scope, step, each, handed } = job.terms.driver as StepDriver;
  const keyOf = { parameters: `${scope}`, all: `${scope} ${step}`, step: (name: string) => `${scope}.${name}` };
  const named = new Map(
    (Array.isArray(sees.steps) ? sees.steps : []).map((name) => [name, known.get(keyOf.step(name))]),
  );
  if (handed) named.set(handed[0], stepOf(handed));
  let all = sees.steps === "all" ? known.get(keyOf.all) : undefined;
  let parameters = sees.parameters && known.get(keyOf.parameters);
  let item = each?.item;

  const wanted: ValuesWanted = {
    parameters: sees.parameters === true && !parameters,
    steps: sees.steps === "all" && !all ? "all" : [...named].flatMap(([name, value]) => (value ? [] : name)),
    item: sees.item === true && each !== undefined && item === undefined,
  };
  if (wanted.parameters || wanted.steps.length > 0 || wanted.item) {
    const values = await job.call<Values | null>("runValues", wanted);
    if (!values) throw new PermanentError("its run is no longer kept. Start the flow again.");
    if (values.parameters)
      parameters = known.set(keyOf.parameters, parseJson(values.parameters), values.parameters.length);
    item ??= values.item;
    const sizeOf = ([name, , output]: StepValue): number => name.length + (output?.length ?? 0);
    if (wanted.steps === "all") {
      const size = values.steps.reduce((sum, value) => sum + sizeOf(value), 0);
      all = known.set(keyOf.all, Object.fromEntries(values.steps.map((value) => [value[0], stepOf(value)])), size);
    } else
      for (const value of values.steps)
        named.set(value[0], known.set(keyOf.step(value[0]), stepOf(value), sizeOf(value)));
  }
  return {
    ...job.occurrence,
    run: job.run,
    parameters,
    steps: all ?? Object.fromEntries(named),
    ...(each && { index: each.index, item: item && parseJson(item) }),
  };
}
