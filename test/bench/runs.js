import { readFileSync } from "node:fs";
import { fail } from "../../scripts/run.js";

function read(file) {
  try {
    const run = JSON.parse(readFileSync(file, "utf8"));
    if (!run?.results) throw new Error("it has no `results`");
    return run;
  } catch (error) {
    return fail(`${file} is not a run that --save wrote: ${error.message}`);
  }
}

export const readRuns = (files) => files.map(read);

/** Several runs as one. Where two have a figure of the same subject, the later one's trials count. */
export function merge(runs) {
  const results = {};
  for (const run of runs)
    for (const [figure, bySubject] of Object.entries(run.results))
      results[figure] = { ...results[figure], ...bySubject };
  return { machine: [...new Set(runs.map(({ machine }) => machine))].join(" and "), results };
}
