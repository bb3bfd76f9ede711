import type { Schema } from "@millrace/sdk/executor/marked-fields";
import { Redactor, seek } from "@millrace/sdk/executor/redaction/redactor";
import { withSecrets } from "@millrace/sdk/executor/with-secrets";
import { type FieldFault, Refusal } from "../refusal.ts";
import { typedInto } from "./field.ts";
import type { Secrets } from "./secrets.ts";

/** Lets a part of a spec be tried with its secrets before it is saved, and keeps them out of the refusal. */
export class UnsavedSecrets {
  readonly #stored: Secrets;
  readonly #typedIn: Map<string, string>;
  readonly #used: string[] = [];

  constructor(stored: Secrets, spec: unknown) {
    this.#stored = stored;
    this.#typedIn = new Map(typedInto(spec).map(({ field }) => [field.secret, field.value]));
  }

  /** JSON. Nothing if a secret is missing: files are applied at the first start, before anyone could store one. */
  async fill(schema: Schema | undefined, part: unknown): Promise<string | undefined> {
    try {
      const read = async (name: string): Promise<string> => this.#typedIn.get(name) ?? this.#stored.read(name);
      const { value, secrets } = await withSecrets(schema, part, read);
      this.#used.push(...secrets.map((secret) => secret.value));
      return value;
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  refuseIfAny(faults: FieldFault[]): void {
    if (faults.length === 0) return;
    const redactor = new Redactor(this.#used.map((value) => seek(value)));
    throw Refusal.invalid(...faults.map(({ field, message }) => ({ field, message: redactor.text(message) })));
  }
}
