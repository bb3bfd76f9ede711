import { availableParallelism, totalmem } from "node:os";
import { fileURLToPath } from "node:url";
import { install } from "../../scripts/install.js";
import { installLine, provide } from "../../scripts/programs.js";
import { fail } from "../../scripts/run.js";
import { groups, measures } from "./measures.js";
import { readOptions } from "./options.js";
import { report } from "./report.js";
import { openScope } from "./scope.js";
import { subjects } from "./subjects.js";

/** A million jobs take over two minutes by their pacing alone. */
const minutesFor = (measure) => (measure === "soak" ? 30 : 5);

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
  const overdue = () => fail(`${measure} of ${subject} took over ${minutesFor(measure)} minutes.`);
  const timer = setTimeout(overdue, minutesFor(measure) * 60_000);
  const scope = openScope();
  measures[measure].before?.(scope);
  const figures = await measures[measure](await subjects[subject].start(scope), options, scope);
  await scope.close();
  clearTimeout(timer);
  return figures;
}

// Exiting, unlike dying of the signal, lets the open scope end its servers.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const options = readOptions();
const trials = trialsOf(options);
if (trials.length === 0) fail(`${options.subjects} takes no part in ${options.measures}. Choose other measures.`);
equip(trials);

// Subjects take turns within a repeat, so that a drift in the machine's speed reaches them all.
const results = {};
for (let repeat = 1; repeat <= options.repeats; repeat++) {
  for (const trial of trials) {
    process.stderr.write(`${repeat}/${options.repeats} ${trial.measure} of ${trial.subject}:`);
    const began = performance.now();
    for (const [figure, value] of Object.entries(await runTrial(trial, options))) {
      results[figure] ??= {};
      results[figure][trial.subject] ??= [];
      results[figure][trial.subject].push(value);
      process.stderr.write(` ${figure} ${value.toFixed(1)}`);
    }
    process.stderr.write(` (${Math.round((performance.now() - began) / 1000)} s)\n`);
  }
}

const hardware = `${availableParallelism()} ${process.arch} cores, ${Math.round(totalmem() / 2 ** 30)} GB`;
const machine = `${hardware}, Node ${process.versions.node}`;
if (options.json) console.log(JSON.stringify({ machine, options, results }, null, 2));
else console.log(`\n${machine}; ${options.jobs} jobs; repeats: ${options.repeats}\n\n${report(results)}`);
