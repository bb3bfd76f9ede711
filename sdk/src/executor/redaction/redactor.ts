import { parseJson, stringifyJson } from "../../json.ts";
import { formsOf, jsonEscaped } from "./forms.ts";

export const REDACTED = "[redacted]";

/** A secret value, ready to be looked for. */
export interface Sought {
  value: string;
  forms: string[];
  /** The same forms, as JSON text has them. */
  inJson: string[];
}

export function seek(value: string): Sought {
  const forms = formsOf(value);
  return { value, forms, inJson: forms.map(jsonEscaped) };
}

/** Takes secret values out of text and JSON. The node and the job threads both use it. */
export class Redactor {
  readonly #sought: Sought[];

  constructor(sought: Sought[]) {
    this.#sought = sought;
  }

  /** Where two values overlap, both go. */
  text(text: string): string {
    let covered: Uint8Array | undefined;
    for (const { forms } of this.#sought) {
      for (const form of forms) {
        for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length)) {
          covered ??= new Uint8Array(text.length + 1);
          covered.fill(1, at, at + form.length);
        }
      }
    }
    if (!covered) return text;
    let redacted = "";
    let done = 0;
    for (let at = covered.indexOf(1); at >= 0; at = covered.indexOf(1, done)) {
      redacted += text.slice(done, at) + REDACTED;
      done = covered.indexOf(0, at);
    }
    return redacted + text.slice(done);
  }

  holds(text: string): boolean {
    return this.#sought.some(({ forms }) => forms.some((form) => text.includes(form)));
  }

  /** The values that are in the text of some JSON. */
  foundIn(json: string): Sought[] {
    return this.#sought.filter(({ inJson }) => inJson.some((form) => json.includes(form)));
  }

  json(json: string): string {
    const found = this.foundIn(json);
    return found.length === 0 ? json : stringifyJson(new Redactor(found).parsed(parseJson(json)));
  }

  /** A copy, in which the `spared` objects stay as they are. */
  parsed(value: unknown, spared?: Set<unknown>): unknown {
    if (typeof value === "string") return this.text(value);
    if (typeof value === "number" || typeof value === "bigint") return this.holds(String(value)) ? REDACTED : value;
    if (typeof value !== "object" || value === null || spared?.has(value)) return value;
    if (Array.isArray(value)) {
      const items = value.map((item) => this.parsed(item, spared));
      // A Buffer's bytes.
      return items.every((item) => typeof item === "number") && this.holds(items.join()) ? REDACTED : items;
    }
    const entries = new Map<string, unknown>();
    for (const [key, item] of Object.entries(value)) {
      let name = this.text(key);
      while (entries.has(name)) name += ` ${entries.size + 1}`;
      entries.set(name, this.parsed(item, spared));
    }
    return Object.fromEntries(entries);
  }

  /** How much of the text is safe whatever follows it. The rest may be the start of a value. */
  settledLength(text: string): number {
    let settled = text.length;
    for (const form of this.#sought.flatMap(({ forms }) => forms)) {
      const first = form[0] as string;
      let at = text.indexOf(first, text.length - form.length + 1);
      while (at >= 0 && at < settled && !form.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
      if (at >= 0) settled = Math.min(settled, at);
    }
    return settled;
  }
}
