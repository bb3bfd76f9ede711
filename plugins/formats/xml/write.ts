import type { FormatWriter } from "@millrace/sdk";
import { type Fields, isFields } from "@millrace/sdk/json";
import { plainDigits } from "../fields/number.ts";
import { onlyOne } from "../json/write.ts";
import { asList, type Document, ofTheWhole, quoted, RecordFault, render } from "../record.ts";
import { type Encoder, encoderFor } from "../text/encode.ts";
import { escapeAttribute, escapeText, reference, UNWRITABLE } from "./escape.ts";
import type { Writing } from "./options.ts";

const LETTER = "A-Za-z_\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u02ff\\u0370-\\u037d\\u037f-\\u1fff\\u3001-\\ud7ff";
const WORD = `[${LETTER}][${LETTER}\\d.\\u00b7\\u0300-\\u036f-]*`;
const NAME = new RegExp(`^(?:(${WORD}):)?${WORD}$`);

export const write: FormatWriter<Writing>["write"] = (batches, options, target) => {
  const encoder = encoderFor(options.encoding);
  return render(batches, target, documentOf(options, new Markup(options, encoder)), encoder.encode);
};

function documentOf(options: Writing, markup: Markup): Document {
  const { root, record, namespace, namespaces, attributes } = options;
  const prolog = `<?xml version="1.0" encoding="${options.encoding.toUpperCase()}"?>\n`;
  const ofRoot: Fields = Object.fromEntries([
    ["@xmlns", namespace],
    ...Object.entries(namespaces).map(([prefix, uri]) => [`@xmlns:${prefix}`, uri]),
    ...Object.entries(attributes).map(([name, value]) => [`@${name}`, value]),
  ]);
  const builtIn = new Set(["xml", "xmlns"]);
  const start = ofTheWhole("the root", () => markup.startTag(root, ofRoot, builtIn));
  if (options.single) {
    return onlyOne((value) => {
      const fields = isFields(value) ? value : { "#text": value };
      return `${prolog}${markup.element(root, { ...ofRoot, ...fields }, 0, builtIn)}\n`;
    });
  }
  let opening = `${prolog}${start.text}>`;
  return {
    record(value) {
      const text = opening + markup.newLine(1) + markup.element(record, value, 1, start.prefixes);
      opening = "";
      return text;
    },
    end: () => `${opening}${markup.newLine(0)}</${root}>\n`,
  };
}

class Markup {
  readonly #indent: string;
  readonly #encoder: Encoder;
  readonly #unicode: boolean;

  constructor({ indent, encoding }: Writing, encoder: Encoder) {
    this.#indent = " ".repeat(indent);
    this.#encoder = encoder;
    this.#unicode = encoding === "utf-8";
  }

  newLine(depth: number): string {
    return this.#indent && `\n${this.#indent.repeat(depth)}`;
  }

  element(name: string, value: unknown, depth: number, declared: Set<string>): string {
    const fields = isFields(value) ? value : { "#text": value };
    const { text: start, prefixes } = this.startTag(name, fields, declared);
    const text = this.#text(name, fields["#text"] ?? "", escapeText);
    // Beside text, white space would be part of it.
    const [inner, outer] = text ? ["", ""] : [this.newLine(depth + 1), this.newLine(depth)];
    let children = "";
    for (const [key, child] of Object.entries(fields)) {
      if (key === "#text" || key.startsWith("@")) continue;
      for (const item of asList(child)) children += inner + this.element(key, item, depth + 1, prefixes);
    }
    return text || children ? `${start}>${text}${children}${outer}</${name}>` : `${start}/>`;
  }

  startTag(name: string, fields: Fields, declared: Set<string>): { text: string; prefixes: Set<string> } {
    const keys = Object.keys(fields).filter((key) => key.startsWith("@") && (fields[key] ?? null) !== null);
    const added = keys.filter((key) => key.startsWith("@xmlns:")).map((key) => key.slice("@xmlns:".length));
    const prefixes = added.length > 0 ? new Set([...declared, ...added]) : declared;
    let text = `<${this.#name(name, prefixes)}`;
    for (const key of keys) {
      text += ` ${this.#name(key.slice(1), prefixes)}="${this.#text(key, fields[key], escapeAttribute)}"`;
    }
    return { text, prefixes };
  }

  #name(name: string, prefixes: Set<string>): string {
    const [valid, prefix] = NAME.exec(name) ?? [];
    if (!valid) throw new RecordFault(`${quoted(name)} cannot be a name in XML. Rename the field in the map`);
    if (prefix && !prefixes.has(prefix)) {
      throw new RecordFault(`the prefix of ${quoted(name)} has no namespace. Add it to format.namespaces`);
    }
    return this.#encoder.check(name);
  }

  #text(name: string, value: unknown, escaped: (text: string) => string): string {
    if (Array.isArray(value) || isFields(value)) {
      throw new RecordFault(`${quoted(name)} has a list or an object where XML takes text. Map it to named fields`);
    }
    const text = typeof value === "string" ? value : plainDigits(value);
    const [unwritable] = text.match(UNWRITABLE) ?? [];
    if (unwritable) throw new RecordFault(`${quoted(name)} has ${quoted(unwritable)}, which XML cannot hold`);
    if (this.#unicode) return escaped(text);
    return escaped(text).replace(/\P{ASCII}/gu, (one) => (this.#encoder.fits(one) ? one : reference(one)));
  }
}
