import { markedFields } from "@millrace/sdk/executor/marked-fields";
import { REDACTED, Redactor, seek } from "@millrace/sdk/executor/redaction/redactor";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import type { HeldSecrets } from "../../runner/messages.ts";
import { SYSTEM_CONTEXT } from "../../store/records.ts";
import type { Caller } from "../caller.ts";
import type { Contexts } from "../contexts/contexts.ts";
import { type JobWithTerms, termsOf } from "../jobs/terms.ts";
import type { Parts } from "../parts.ts";
import type { Catalogue } from "../plugins/catalogue.ts";
import { quote, Refusal } from "../refusal.ts";
import { LONGEST_SECRET, type SecretReference } from "./field.ts";
import { indexOf, inlineValuesOf, placeholder, placeOfInline } from "./placeholder.ts";
import { noSuchSecret } from "./secrets.ts";

/** Each is looked for in all that its thread says. */
const MOST_IN_AN_INPUT = { values: 100, characters: 4 * LONGEST_SECRET };

export type Guarded = Pick<
  JobWithTerms,
  "activity" | "input" | "context" | "secrets" | "idempotency" | "lockKey" | "terms"
> & {
  /** The named secrets that its input refers to, each with a field that does. */
  refersTo?: Map<string, string>;
};

/** For the secrets that a parent has put into its children. */
export type ParentRedactors = Record<keyof HeldSecrets, Redactor>;

export const redactorsFor = ({ inData, inNames }: HeldSecrets): ParentRedactors => ({
  inData: new Redactor(inData.map(seek)),
  inNames: new Redactor(inNames.map(seek)),
});

/** Keeps secret values out of a job that is about to be stored, and callers away from secrets that are not theirs. */
export class InputGuard {
  readonly #parts: Parts;
  readonly #catalogue: Catalogue;
  readonly #contexts: Contexts;

  constructor(parts: Parts, catalogue: Catalogue, contexts: Contexts) {
    this.#parts = parts;
    this.#catalogue = catalogue;
    this.#contexts = contexts;
  }

  /** Changes the job. `kept` are the values that its placeholders stand for. */
  protect(job: Guarded, caller: Caller | undefined, parent?: ParentRedactors, kept?: string[]): void {
    const schema = this.#catalogue.schemaWithSecrets(job.activity);
    if (!schema && !parent) return;
    const box = { input: parseJson(job.input) };
    const values: string[] = [];
    const references = new Set<unknown>();
    for (const { holder, key, field } of schema ? markedFields(schema, box) : []) {
      const given = holder[key] as string | SecretReference;
      const value = typeof given === "string" ? given : this.#follow(given, field, job, caller, kept);
      if (value) holder[key] = placeholder(values.includes(value) ? values.indexOf(value) + 1 : values.push(value));
      references.add(holder[key]);
      checkAmount(values, job, field);
    }
    const input = stringifyJson(parent ? parent.inData.parsed(box.input, references) : box.input);
    const { keys } = this.#parts.secrets;
    if (values.length > 0) job.secrets = keys.keyring.seal(values, placeOfInline(job.activity));
    if (job.idempotency && input !== job.input)
      job.idempotency.inputHash = keys.keyring.digest(job.idempotency.inputHash);
    job.input = input;

    // Keys that differ must still differ.
    const hidden = (key: string): string =>
      parent?.inNames.holds(key) ? `${REDACTED} ${keys.keyring.digest(key)}` : key;
    if (job.idempotency) job.idempotency.key = hidden(job.idempotency.key);
    if (job.lockKey !== undefined) job.lockKey = hidden(job.lockKey);
  }

  async protectCorrection(
    job: { id: number; activity: string; context: string; terms: string | null },
    input: string,
    caller: Caller,
  ): Promise<Pick<Guarded, "input" | "secrets">> {
    const corrected: Guarded = { activity: job.activity, context: job.context, input, terms: termsOf(job) };
    this.protect(corrected, caller, undefined, await inlineValuesOf(this.#parts, job));
    await this.checkSecretsExist(corrected);
    return { input: corrected.input, secrets: corrected.secrets };
  }

  /** `found` spares a batch from asking again. */
  async checkSecretsExist({ refersTo }: Guarded, found = new Set<string>()): Promise<void> {
    for (const [name, field] of refersTo ?? []) {
      if (!found.has(name) && !(await this.#parts.secrets.find(name)))
        throw Refusal.invalid({ field, message: noSuchSecret(name).message });
      found.add(name);
    }
  }

  /** A placeholder's value, or nothing for a named secret that the job may have. */
  #follow(
    reference: SecretReference,
    field: string,
    job: Guarded,
    caller?: Caller,
    kept: string[] = [],
  ): string | undefined {
    const index = indexOf(reference);
    if (index !== undefined && kept[index] === undefined) {
      const message = `${quote(reference.secret)} stands for a value that this job does not have. Send the value, or the name of a secret.`;
      throw Refusal.invalid({ field, message });
    }
    const { context = SYSTEM_CONTEXT } = job;
    // The rest of the input may say where the secret is sent.
    if (caller && caller.role !== "admin" && !caller.contexts.includes(context)) {
      const mend =
        index === undefined ? "Name such a context, or send the value" : "Send the value, or retry the job as it is";
      const message = `"${caller.name}" may refer to a secret only in a context that it was granted, and this job's is "${context}". ${mend}.`;
      throw Refusal.forbidden({ field, message });
    }
    if (index !== undefined) return kept[index];
    if (
      !this.#contexts.holdsSecret(context, reference.secret) &&
      !job.terms?.allow?.secrets?.includes(reference.secret)
    )
      throw Refusal.invalid({ field, message: notInContext(reference.secret, context) });
    job.refersTo = (job.refersTo ?? new Map()).set(reference.secret, field);
    return undefined;
  }
}

export const notInContext = (name: string, context: string): string =>
  `the context "${context}" does not have the secret ${quote(name)}. An admin can add it to the context's secrets.`;

function checkAmount(values: string[], { refersTo }: Guarded, field: string): void {
  const { values: most, characters } = MOST_IN_AN_INPUT;
  if ((values.at(-1)?.length ?? 0) > LONGEST_SECRET)
    throw Refusal.invalid({ field, message: `a secret may have ${LONGEST_SECRET} characters` });
  if (values.length + (refersTo?.size ?? 0) > most || values.reduce((sum, { length }) => sum + length, 0) > characters)
    throw Refusal.invalid({
      field,
      message: `an input may hold ${most} secrets, of ${characters} characters together. Split the work.`,
    });
}
