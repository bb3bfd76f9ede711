import { clock, input } from "./input.js";

const noop = { activity: "bench.noop", input: input(0) };
const named = (count, stepAt) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`s${at}`, stepAt(at)]));

/** Each item's input comes from an expression over its item and a parameter, and the join reads all their outputs. */
const fanOut = (count) => ({
  spec: {
    parameters: { ids: { type: "array" }, text: { type: "string" } },
    steps: {
      each: { ...noop, forEach: "=parameters.ids", input: { id: "=item", text: "=parameters.text" } },
      join: { activity: "core.echo", after: ["each"], input: "=$count(steps.each.output)" },
    },
  },
  input: { ids: Array.from({ length: count }, (_, at) => input(at).id), text: input(0).text },
  result: ({ join }) => join,
});

/** The same with every step written out. */
function wide(count) {
  const steps = named(count, () => noop);
  const join = { activity: "core.echo", after: Object.keys(steps), input: "=$count($keys(steps))" };
  return { spec: { steps: { ...steps, join } }, result: (outputs) => outputs.join };
}

/** Each step adds one to the output of the step before it. */
function chain(count) {
  const link = (at) => (at === 0 ? { input: 1 } : { after: [`s${at - 1}`], input: `=steps.s${at - 1}.output + 1` });
  const steps = named(count, (at) => ({ activity: "core.echo", ...link(at) }));
  return { spec: { steps }, result: (outputs) => outputs[`s${count - 1}`] };
}

/** Milliseconds from before the start until the run's job has answered with its output. */
async function timeRun({ call }, shape, count) {
  const { spec, input, result } = shape(count);
  await call("PUT", "/flows/timed", spec);
  const began = clock();
  const { id } = await call("POST", "/flows/timed/runs", { input });
  const { state, output, error } = await call("GET", `/jobs/${id}?wait=4m`);
  const took = clock() - began;
  if (state !== "succeeded" || result(output) !== count) throw new Error(`the run is ${state}: ${error?.message}`);
  return took;
}

/** A run of ten first starts the threads, and loads the code that evaluates expressions. */
async function timeSizes(subject, shape, sizes) {
  await subject.resume();
  await timeRun(subject, shape, 10);
  const figures = {};
  for (const [figure, count] of Object.entries(sizes)) figures[figure] = await timeRun(subject, shape, count);
  return figures;
}

export const flowMeasures = {
  "flows-fan-out": (subject, { steps }) => timeSizes(subject, fanOut, { fanOut: steps, fanOutTenfold: 10 * steps }),
  "flows-wide": (subject, { steps }) => timeSizes(subject, wide, { wide: steps }),
  "flows-chain"(subject, { steps }) {
    const links = Math.ceil(steps / 100);
    return timeSizes(subject, chain, { chain: links, chainTenfold: 10 * links });
  },
};
