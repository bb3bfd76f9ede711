import { connect } from "../api.js";
import { openScope } from "../scope.js";
import { startMillrace } from "../subjects/millrace.js";
import { multiply, openFile, openServer } from "./multiply.js";
import { runSample, SAMPLE } from "./sample.js";

/** Its scope stays open, so that all the trials of a run share one store. */
async function seed(scope, { history }, onPostgres) {
  const settings = { folder: scope.folder, database: onPostgres ? await scope.postgres() : undefined };
  const small = await startMillrace(scope, settings);
  const token = await runSample(small, scope);
  await small.stop();
  const times = { finished: Math.ceil(history / SAMPLE.finished), waiting: Math.ceil(history / 5 / SAMPLE.waiting) };
  await multiply(onPostgres ? await openServer(settings.database) : openFile(small.database), times);
  return { settings, token };
}

/** Gives the `start` of a node whose store has `--history` finished jobs, and a fifth as many that wait. */
export function onLargeStore({ onPostgres }) {
  let seeded;
  return async (scope, options) => {
    seeded ??= seed(openScope(), options, onPostgres);
    const { settings, token } = await seeded;
    const subject = await startMillrace(scope, settings);
    const { counts } = await subject.call("GET", "/job-counts?exceptQueue=system");
    if (counts.succeeded + counts.broken + counts.cancelled < options.history)
      throw new Error(`the large store has too few finished jobs: ${JSON.stringify(counts)}`);
    return { ...subject, asCaller: connect(scope, `${subject.url}/api/v1`, { authorization: `Bearer ${token}` }) };
  };
}
