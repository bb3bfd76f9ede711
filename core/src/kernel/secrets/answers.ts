import { markedFields } from "@millrace/sdk/executor/marked-fields";
import { REDACTED } from "@millrace/sdk/executor/redaction/redactor";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import type { Answer, GivenSecret, Question, SecretMarks } from "../../runner/messages.ts";
import { SEALED } from "../../store/records.ts";
import type { Contexts } from "../contexts/contexts.ts";
import { termsOf } from "../jobs/terms.ts";
import type { Parts } from "../parts.ts";
import type { Catalogue } from "../plugins/catalogue.ts";
import { pluginOf } from "../plugins/names.ts";
import type { HeldJob } from "../runners/held-job.ts";
import type { SecretReference } from "./field.ts";
import { notInContext } from "./input-guard.ts";
import { indexOf, inlineValuesOf } from "./placeholder.ts";

export type StoreQuestion = Exclude<Question, { ask: "secret" | "input-with-secrets" | "call" }>;

/** The values go with it, so that a thread that has never seen them knows what to redact. */
type Saved = [json: string, secrets: string[], added?: string];

/** Begins a step that is saved unencrypted together with what it added. No JSON text does. */
const WITH_ADDED = "added:";

type Child = { activity: string; input: unknown };

const childrenIn = (added: string): Child[] =>
  (JSON.parse(added) as [effect: string | null, Child][]).flatMap(([effect, child]) => (effect === null ? child : []));

/** Stands between a job's questions and the store: it hands out secrets, and encrypts what would hold one. */
export class SecretAnswers {
  readonly #parts: Parts;
  readonly #catalogue: Catalogue;
  readonly #contexts: Contexts;

  constructor(parts: Parts, catalogue: Catalogue, contexts: Contexts) {
    this.#parts = parts;
    this.#catalogue = catalogue;
    this.#contexts = contexts;
  }

  async answer(
    job: HeldJob,
    question: Exclude<Question, { ask: "call" }>,
    ask: (question: StoreQuestion) => Promise<string | undefined>,
  ): Promise<Answer> {
    const step = `saved step of job ${job.id}`;
    const state = `state of the plugin ${pluginOf(job.activity)}`;
    switch (question.ask) {
      case "secret": {
        const value = await this.#read(job, question.name);
        return { value, secrets: [{ value, named: true }] };
      }
      case "input-with-secrets":
        return this.#filledInput(job);
      case "step":
        return this.#open(await ask({ ...question, name: this.#name(question.name, question) }), step);
      case "state":
        return this.#open(await ask({ ...question, key: this.#name(question.key, question) }), state);
      case "save-step": {
        const { name } = question;
        return {
          value: await ask({
            ...question,
            name: this.#name(name, question),
            result: this.#storedStep(question, step),
          }),
        };
      }
      case "set-state": {
        const { key, value } = question;
        return {
          value: await ask({
            ...question,
            key: this.#name(key, question),
            value: value && this.#seal(value, question, state),
          }),
        };
      }
      default:
        return { value: await ask(question) };
    }
  }

  async #read(job: HeldJob, name: string): Promise<string> {
    const allowed = this.#contexts.holdsSecret(job.context, name) || termsOf(job).allow?.secrets?.includes(name);
    if (!allowed) throw new Error(notInContext(name, job.context));
    return this.#parts.secrets.read(name);
  }

  /** No value if the input has no secret field. */
  async #filledInput(job: HeldJob): Promise<Answer> {
    const schema = this.#catalogue.schemaWithSecrets(job.activity);
    if (!schema) return {};
    const box = { input: parseJson(job.input ?? (await this.#parts.store.getInput(job.id)) ?? "null") };
    const given = new Map<string, GivenSecret>();
    let inline: string[] | undefined;
    for (const { holder, key, field } of markedFields(schema, box)) {
      const reference = holder[key] as string | SecretReference;
      if (typeof reference === "string") continue;
      const index = indexOf(reference);
      if (index !== undefined) inline ??= await inlineValuesOf(this.#parts, job);
      const value =
        index === undefined
          ? (given.get(reference.secret)?.value ?? (await this.#read(job, reference.secret)))
          : inline?.[index];
      if (value === undefined)
        throw new Error(
          `${field}: its secret value is not in this database. Retry the job with the value in its input.`,
        );
      holder[key] = value;
      given.set(reference.secret, { value, named: index === undefined });
    }
    return given.size === 0 ? {} : { value: stringifyJson(box.input), secrets: [...given.values()] };
  }

  #name(name: string, { secretName }: SecretMarks): string {
    return secretName ? `${REDACTED} ${this.#parts.secrets.keys.keyring.digest(name)}` : name;
  }

  #seal(json: string, { secrets = [] }: SecretMarks, place: string): string {
    return secrets.length === 0 ? json : this.#parts.secrets.keys.keyring.seal([json, secrets] satisfies Saved, place);
  }

  /**
   * A cluster may have no key, so what a step added is sealed only if it may hold a secret. It may if its thread knows
   * any, since one in a mail's attachment could not be found.
   */
  #storedStep({ result, added, secrets }: Extract<Question, { ask: "save-step" }>, place: string): string {
    if (!added) return this.#seal(result, { secrets }, place);
    const mayHoldSecret = secrets || childrenIn(added).some((child) => this.#hasInlineValue(child));
    if (!mayHoldSecret) return WITH_ADDED + JSON.stringify([result, added]);
    return this.#parts.secrets.keys.keyring.seal([result, secrets ?? [], added] satisfies Saved, place);
  }

  /** Only the node knows a child's secret fields. Those of an unknown activity could be any. */
  #hasInlineValue({ activity, input }: Child): boolean {
    const schema = this.#catalogue.schemaWithSecrets(activity);
    if (!schema) return !this.#catalogue.has(activity);
    return markedFields(schema, { input }).some(({ holder, key }) => holder[key] && typeof holder[key] === "string");
  }

  async #open(stored: string | undefined, place: string): Promise<Answer> {
    if (stored?.startsWith(WITH_ADDED)) {
      const [value, added] = JSON.parse(stored.slice(WITH_ADDED.length));
      return { value, added };
    }
    if (!stored?.startsWith(SEALED)) return { value: stored };
    const [value, secrets, added] = await this.#parts.secrets.open<Saved>(stored, place);
    return { value, added, secrets: secrets.map((value) => ({ value, named: false })) };
  }
}
