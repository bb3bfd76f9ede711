/** The secret values that this thread's jobs were given. A plugin may keep one for as long as the thread lives. */

import { inspect } from "node:util";
import type { ExecutedJob } from "./job.ts";
import { pluginOf } from "./names.ts";
import { owner } from "./owner.ts";
import type { GivenSecret, HeldSecrets, Question } from "./protocol.ts";
import { Redactor, type Sought, seek } from "./redaction/redactor.ts";

interface Known extends Sought {
  named: boolean;
  jobs: WeakSet<object>;
  plugins: Set<string>;
}

/**
 * A job's own values are always hidden. Another job's must be long enough not to turn up by chance, and the more so the
 * more harm a mistake does: a password "postgres" must not change the outputs of every job that names that database.
 */
const SHORTEST = { inText: 4, inData: 6, anywhere: 12 };

const known = new Map<string, Known>();

export function remember(secrets: GivenSecret[], plugin: string, job?: object): void {
  if (secrets.length === 0) return;
  // It would cut a string in the middle of a value, and leave a part that is not recognised.
  inspect.defaultOptions.maxStringLength = null;
  for (const { value, named } of secrets) {
    const entry = known.get(value) ?? { ...seek(value), named, jobs: new WeakSet(), plugins: new Set<string>() };
    entry.named ||= named;
    if (job) entry.jobs.add(job);
    entry.plugins.add(plugin);
    known.set(value, entry);
  }
}

const redactorOf = (job: object | undefined, ofOthers: (entry: Known) => boolean): Redactor =>
  new Redactor([...known.values()].filter((entry) => (job && entry.jobs.has(job)) || ofOthers(entry)));

const forText = (): Redactor => redactorOf(owner.getStore(), ({ value }) => value.length >= SHORTEST.inText);

/** Any caller chooses an inline value, and could have a common word cut out of others' data. So it counts only in its own job. */
const forData = (job: ExecutedJob, shortest = SHORTEST.inData): Redactor =>
  redactorOf(
    job,
    ({ value, named, plugins }) =>
      named && value.length >= (plugins.has(pluginOf(job.activity)) ? shortest : SHORTEST.anywhere),
  );

const forNames = (job: ExecutedJob): Redactor => forData(job, SHORTEST.anywhere);

export const knowsSecrets = (): boolean => known.size > 0;

export const redactText = (text: string): string => (known.size === 0 ? text : forText().text(text));
export const redactFields = (json: string): string => (known.size === 0 ? json : forText().json(json));
export const redactData = (job: ExecutedJob, json: string): string =>
  known.size === 0 ? json : forData(job).json(json);

const valuesIn = (redactor: Redactor, json: string): string[] => redactor.foundIn(json).map(({ value }) => value);

/** Children leave as they are: only the node knows which of their fields are secret, and keep the value. */
export function secretsInChildren(job: ExecutedJob): HeldSecrets | undefined {
  if (known.size === 0 || job.children.length === 0) return undefined;
  const all = job.children.join();
  const inData = valuesIn(forData(job), all);
  return inData.length === 0 ? undefined : { inData, inNames: valuesIn(forNames(job), all) };
}

/** Tells the node what it must encrypt of a step or a state. */
export function withSecretsMarked(job: ExecutedJob, question: Question): Question {
  if (known.size === 0) return question;
  const marks = (name: string, json?: string | null) => ({
    secretName: forNames(job).holds(name),
    secrets: json ? valuesIn(forData(job), json) : [],
  });
  switch (question.ask) {
    case "step":
      return { ...question, ...marks(question.name) };
    case "save-step":
      return {
        ...question,
        ...marks(question.name, question.added ? `[${question.result || null},${question.added}]` : question.result),
      };
    case "state":
      return { ...question, ...marks(question.key) };
    case "set-state":
      return { ...question, ...marks(question.key, question.value) };
    default:
      return question;
  }
}
