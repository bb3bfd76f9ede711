import { writeFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { fileURLToPath } from "node:url";
import { install } from "../../scripts/install.js";
import { installLine, provide } from "../../scripts/programs.js";
import { fail } from "../../scripts/run.js";
import { chart } from "./chart.js";
import { groups, measures } from "./measures.js";
import { readOptions } from "./options.js";
import { report } from "./report.js";
import { merge, readRuns } from "./runs.js";
import { closeScopes, openScope } from "./scope.js";
import { subjects } from "./subjects.js";

/** A million jobs take over two minutes by their pacing alone, and a large store is seeded in its first trial. */
const minutesFor = ({ subject, measure }) => (measure === "soak" || subject.endsWith("-large") ? 30 : 5);

const takesPart = (thing, measure) => thing.measures?.includes(measure) ?? true;

function trialsOf(options) {
  const named = (subject, measure) =>
    options.subjects && options.measures?.includes(measure) && subject.onRequest?.includes(measure);
  const chosen = (options.measures ?? Object.keys(measures)).flatMap((name) => groups[name] ?? name);
  return [...new Set(chosen)].flatMap((measure) =>
    (options.subjects ?? Object.keys(subjects))
      .filter((name) => takesPart(subjects[name], measure) || named(subjects[name], measure))
      .map((subject) => ({ subject, measure })),
  );
}

function equip(trials) {
  const needs = trials.flatMap(({ subject, measure }) => subjects[subject].needs.filter((n) => takesPart(n, measure)));
  const unmet = provide([...new Set(needs)]);
  if (unmet.length > 0) fail(`The benchmark lacks programs. To install them: ${installLine(unmet)}`);
  if (trials.some(({ subject }) => subjects[subject].peer)) install(fileURLToPath(new URL(".", import.meta.url)));
}

/** New servers and an empty store for each trial, so that none inherits another's data or warmth. */
async function runTrial({ subject, measure }, options) {
  const overdue = () => fail(`${measure} of ${subject} took over ${minutesFor({ subject, measure })} minutes.`);
  const timer = setTimeout(overdue, minutesFor({ subject, measure }) * 60_000);
  const scope = openScope();
  measures[measure].before?.(scope);
  const figures = await measures[measure](await subjects[subject].start(scope, options), options, scope);
  await scope.close();
  clearTimeout(timer);
  return figures;
}

// Exiting, unlike dying of the signal, lets the open scope end its servers.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** Subjects take turns within a repeat, so that a drift in the machine's speed reaches them all. */
async function measureAll(options) {
  const trials = trialsOf(options);
  if (trials.length === 0)
    fail(`${options.subjects} takes no part in ${options.measures ?? "a run"}. Name other measures.`);
  equip(trials);
  const hardware = `${availableParallelism()} ${process.arch} cores, ${Math.round(totalmem() / 2 ** 30)} GB`;
  const run = { machine: `${hardware}, Node ${process.versions.node}`, options, results: {} };
  for (let repeat = 1; repeat <= options.repeats; repeat++) {
    for (const trial of trials) {
      process.stderr.write(`${repeat}/${options.repeats} ${trial.measure} of ${trial.subject}:`);
      const began = performance.now();
      for (const [figure, value] of Object.entries(await runTrial(trial, options))) {
        run.results[figure] ??= {};
        run.results[figure][trial.subject] ??= [];
        run.results[figure][trial.subject].push(value);
        process.stderr.write(` ${figure} ${value.toFixed(1)}`);
      }
      process.stderr.write(` (${Math.round((performance.now() - began) / 1000)} s)\n`);
      // After each trial, so that a run that is cut short keeps what it has.
      if (options.save) writeFileSync(options.save, `${JSON.stringify(run, null, 2)}\n`);
    }
  }
  await closeScopes();
  return run;
}

const options = readOptions();
const run = options.from ? merge(readRuns(options.from)) : await measureAll(options);
console.log(options.json ? JSON.stringify(run, null, 2) : `\n${run.machine}\n\n${report(run.results)}`);
if (options.chart) writeFileSync(options.chart, chart(run));
