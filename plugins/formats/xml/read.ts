import { DataError, type FormatReader, type ReadRecord } from "@millrace/sdk";
import { type Fields, ownField } from "@millrace/sdk/json";
import { MAX_PARTS, MAX_RECORD, tooLong, tooManyParts } from "../limits.ts";
import { quoted, setField } from "../record.ts";
import { decode } from "../text/decode.ts";
import type { Reading } from "./options.ts";
import { type Attributes, declaredEncoding, localName, scan, type Visitor } from "./scan.ts";

const MEND = "Set parse.record to the element that repeats";

export const read: FormatReader<Reading>["read"] = async function* (bytes, options, source) {
  const builder = new RecordBuilder(options);
  for await (const _ of scan(decode(bytes, options, source, declaredEncoding), builder)) {
    if (builder.records.length > 0) yield builder.records.splice(0);
  }
  const { found, other } = builder;
  if (found || other === undefined || options.allowEmpty) return;
  throw new DataError(
    `the XML has no element ${quoted(options.record ?? "")}, but others such as ${quoted(other)}. Mend parse.record, or set parse.allowEmpty`,
  );
};

interface Element {
  fields: Fields | undefined;
  text: string;
  hasChildren: boolean;
  nil: boolean;
}

class RecordBuilder implements Visitor {
  readonly records: ReadRecord[] = [];
  found = false;
  /** The first element in the root that is not a record. */
  other: string | undefined;
  readonly #prefixes: boolean;
  readonly #path: string[];
  readonly #lists: Set<string>;
  /** The names of the open elements around the record. */
  readonly #around: string[] = [];
  /** The open elements from the record down. */
  readonly #elements: Element[] = [];
  #line = 0;
  #size = 0;
  #parts = 0;

  constructor({ record, lists, prefixes }: Reading) {
    this.#prefixes = prefixes;
    this.#path = record?.split("/").filter(Boolean).map(localName) ?? [];
    this.#lists = new Set(lists.map((name) => this.#key(name)));
  }

  open(name: string, attributes: Attributes, line: number): void {
    if (this.#elements.length === 0) {
      const depth = this.#around.push(localName(name));
      if (!this.#path.every((step, at) => step === this.#around[depth - this.#path.length + at])) {
        if (depth === 2) this.other ??= name;
        return;
      }
      [this.found, this.#line, this.#size, this.#parts] = [true, line, 0, 0];
    }
    const element: Element = { fields: undefined, text: "", hasChildren: false, nil: false };
    this.#count(name.length, 1);
    for (const [key, value] of Object.entries(attributes)) {
      if (key.endsWith(":nil") && (value === "true" || value === "1")) element.nil = true;
      else if (this.#prefixes || !/^xmlns(:|$)/.test(key)) {
        element.fields ??= {};
        element.fields[`@${key}`] = value;
        this.#count(key.length + value.length, 1);
      }
    }
    this.#elements.push(element);
  }

  text(text: string): void {
    const element = this.#elements.at(-1);
    if (!element || (element.hasChildren && element.text === "" && !text.trim())) return;
    element.text += text;
    this.#count(text.length, 0);
  }

  close(name: string): void {
    const element = this.#elements.pop();
    const parent = this.#elements.at(-1);
    if (!parent) this.#around.pop();
    if (!element) return;
    const value = contentOf(element);
    if (!parent) {
      this.records.push({ line: this.#line, value });
      return;
    }
    if (!parent.hasChildren && !parent.text.trim()) parent.text = "";
    parent.hasChildren = true;
    parent.fields ??= {};
    const key = this.#key(name);
    const earlier = ownField(parent.fields, key);
    if (Array.isArray(earlier)) earlier.push(value);
    else
      setField(parent.fields, key, earlier !== undefined ? [earlier, value] : this.#lists.has(key) ? [value] : value);
  }

  #key(name: string): string {
    return this.#prefixes ? name : localName(name);
  }

  #count(size: number, parts: number): void {
    this.#size += size;
    this.#parts += parts;
    if (this.#size > MAX_RECORD) throw tooLong("a record", MAX_RECORD, this.#line, MEND);
    if (this.#parts > MAX_PARTS) throw tooManyParts("elements and attributes", this.#line, MEND);
  }
}

function contentOf({ fields, text, hasChildren, nil }: Element): unknown {
  if (!fields) return nil ? null : text;
  if (text !== "") fields["#text"] = hasChildren ? text.trim() : text;
  return fields;
}
