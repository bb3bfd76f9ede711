import { markedFields } from "@millrace/sdk/executor/marked-fields";
import { isFields, stringifyJson } from "@millrace/sdk/json";
import { compile } from "../../expressions/expression.ts";
import { isExpression, type Slot, slotsIn } from "../../expressions/template.ts";
import type { Catalogue } from "../plugins/catalogue.ts";
import { OWN_PLUGIN, pluginOf } from "../plugins/names.ts";
import { Refusal } from "../refusal.ts";
import { type SecretReference, TypedIn } from "../secrets/field.ts";
import type { Guarded } from "../secrets/input-guard.ts";
import type { Admission } from "./admission.ts";
import type { JobWithTerms, Terms } from "./terms.ts";

/** A job as a definition describes it. Its input is a template. */
export interface Task {
  activity: string;
  input?: unknown;
  queue?: string;
  context?: string;
  priority?: number;
}

/** Refuses expressions that are not JSONata. `field` is where the template stands. */
export function checkSlots(slots: Slot[], field: string): void {
  for (const [path, text] of slots) {
    try {
      compile(text);
    } catch (error) {
      const message = `is not a valid expression: ${(error as Error).message}. For text that begins with "=", write "==".`;
      throw Refusal.invalid({ field: [field, ...path].join("."), message });
    }
  }
}

/** Makes jobs of the tasks in definitions. Only admins write those, so the jobs are trusted. */
export class Tasks {
  readonly #catalogue: Catalogue;
  readonly #admission: Admission;

  constructor(catalogue: Catalogue, admission: Admission) {
    this.#catalogue = catalogue;
    this.#admission = admission;
  }

  /** For a kind's `prepare`: a value that was typed into a secret field of the input becomes a secret. */
  prepare(task: Task): void {
    for (const { holder, key } of this.#secretFields(task)) {
      const given = holder[key];
      if (typeof given !== "string" || given === "") continue;
      if (given.startsWith("==")) holder[key] = new TypedIn(given.slice(1));
      else if (!isExpression(given)) holder[key] = new TypedIn(given);
    }
  }

  /**
   * For a kind's `check`: throws a Refusal that names a field of the task. `later` are fields that the input will be
   * given besides.
   */
  check(task: Task, later: string[] = []): void {
    const slots = slotsIn(task.input);
    checkSlots(slots, "input");
    const open = [...slots.map(([path]) => path), ...later.map((field) => [field])];
    this.#catalogue.checkedInput(task.activity, task.input, open);
    this.#admission.placeTask(task.activity, task);
  }

  /**
   * Throws a Refusal if the task can no longer run. `data` are more fields for the input, which are never taken for
   * expressions, and give way to the template's own. The input of the features' own activities is all data.
   */
  jobOf(task: Task, given: Terms = {}, data?: Record<string, unknown>): JobWithTerms {
    const { activity, priority = 0 } = task;
    const job = { activity, priority, trusted: true, ...this.#admission.placeTask(activity, task) };
    if (pluginOf(activity) === OWN_PLUGIN) return { ...job, input: stringifyJson(task.input ?? {}), terms: given };

    const terms = { ...given };
    const slots = slotsIn(task.input);
    if (slots.length > 0) terms.slots = slots;
    const secrets = this.#secretFields(task).flatMap(
      ({ holder, key }) => (holder[key] as SecretReference).secret ?? [],
    );
    if (secrets.length > 0) terms.allow = { ...terms.allow, secrets: [...(terms.allow?.secrets ?? []), ...secrets] };

    const isObject = task.input === undefined || isFields(task.input);
    const input = data && isObject ? { ...data, ...(task.input as object) } : task.input;
    const open = slots.map(([path]) => path);
    const made: JobWithTerms & Guarded = { ...job, terms, input: this.#catalogue.checkedInput(activity, input, open) };
    this.#admission.guard.protect(made, undefined);
    for (const [name, field] of made.refersTo ?? [])
      if (!secrets.includes(name)) throw Refusal.forbidden({ field, message: "only the definition may name a secret" });
    return made;
  }

  #secretFields(task: Task): ReturnType<typeof markedFields> {
    const schema = this.#catalogue.schemaWithSecrets(task.activity);
    return schema ? markedFields(schema, task as { input: unknown }) : [];
  }
}
