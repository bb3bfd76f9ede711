import { DataError, type FormatReader, type ReadRecord } from "@millrace/sdk";
import { isFields, MAX_NESTING, ownField } from "@millrace/sdk/json";
import { MAX_RECORD, tooLong } from "../limits.ts";
import { quoted } from "../record.ts";
import { decode } from "../text/decode.ts";
import { lineBreaks } from "../text/lines.ts";
import type { Reading } from "./options.ts";
import { parseValue } from "./value.ts";

export const read: FormatReader<Reading>["read"] = async function* (bytes, options, source) {
  const splitter = new Splitter(options.path?.split(".") ?? []);
  for await (const text of decode(bytes, options, source)) {
    const records = splitter.take(text);
    if (records.length > 0) yield records;
  }
  yield splitter.end();
};

/** Cuts the items out of the list of records as they pass. `JSON.parse` checks each, and at the end all the rest. */
class Splitter {
  readonly #path: string[];
  /** The key that leads into each open object, as deep as the path goes. */
  readonly #keys: (string | undefined)[] = [];
  #key = "";
  #list: "ahead" | "open" | "closed" = "ahead";
  #outside = "";
  #item = "";
  #itemLine = 0;
  #items = 0;
  #depth = 0;
  #ended = false;
  #inString = false;
  #escaped = false;
  #line = 1;
  #previous = "";

  constructor(path: string[]) {
    this.#path = path;
  }

  take(text: string): ReadRecord[] {
    const records: ReadRecord[] = [];
    const listDepth = this.#path.length + 1;
    let from = 0;
    for (let at = 0; at < text.length; at++) {
      const character = text[at] as string;
      if (this.#inString) {
        this.#inString = this.#escaped || character !== '"';
        this.#escaped = !this.#escaped && character === "\\";
        if (this.#inString && this.#depth < listDepth) this.#key += character;
      } else if (character <= " ") {
        if (character === "\r" || (character === "\n" && (text[at - 1] ?? this.#previous) !== "\r")) this.#line++;
      } else if (this.#list === "open" && this.#depth === listDepth && (character === "," || character === "]")) {
        this.#endItem(this.#item + text.slice(from, at), character === "]", records);
        from = character === "]" ? at : at + 1;
      } else if (this.#step(character)) {
        this.#outside += text.slice(from, at + 1);
        from = at + 1;
      }
    }
    this.#previous = text.at(-1) ?? this.#previous;
    if (this.#list === "open") this.#item += text.slice(from);
    else this.#outside += text.slice(from);
    this.#checkSize(this.#item);
    this.#checkSize(this.#outside);
    return records;
  }

  end(): ReadRecord[] {
    if (this.#list === "open") throw this.#error("the JSON ends inside its list of records, so it may be cut short");
    if (!this.#outside.trim()) throw this.#error("the input is empty. JSON with no records is []");
    let value = this.#parse(this.#outside, this.#list === "ahead" ? 1 : undefined);
    if (this.#list === "closed") return [];
    for (const key of this.#path) value = isFields(value) ? ownField(value, key) : undefined;
    if (value === undefined) {
      throw new DataError(`the JSON has nothing at ${quoted(this.#path.join("."))}. Check parse.path`);
    }
    return value === null && this.#path.length > 0 ? [] : [{ line: 1, value }];
  }

  /** Follows a character outside strings, and says whether it opens the list of records. */
  #step(character: string): boolean {
    if (this.#ended) throw this.#error("more follows the end of the JSON. For one value a line, use the format ndjson");
    if (this.#depth === 0 && !/[[{"\d.+eEtrufalsn-]/.test(character)) {
      throw this.#error(`the input is not JSON: it has ${quoted(character)} before any object or array`);
    }
    if (this.#list === "open") this.#itemLine ||= this.#line;
    const tracked = this.#depth <= this.#path.length;
    if (character === '"') {
      this.#inString = true;
      if (tracked) this.#key = "";
    } else if (character === ":" && tracked) {
      const key = parseValue(`"${this.#key}"`);
      this.#keys[this.#depth - 1] = "value" in key ? (key.value as string) : undefined;
      this.#key = "";
    } else if (character === "}" || character === "]") this.#ended = --this.#depth <= 0;
    else if (character === "{" || character === "[") {
      if (tracked) this.#keys[this.#depth] = undefined;
      if (++this.#depth > MAX_NESTING)
        throw this.#error(`the JSON is past the limit of ${MAX_NESTING} levels of nesting`);
      if (character === "{" || this.#depth !== this.#path.length + 1) return false;
      if (!this.#path.every((key, level) => this.#keys[level] === key)) return false;
      if (this.#list === "closed") throw this.#error(`the JSON has ${quoted(this.#path.join("."))} twice`);
      this.#list = "open";
      return true;
    }
    return false;
  }

  #endItem(text: string, last: boolean, records: ReadRecord[]): void {
    this.#checkSize(text);
    const line = this.#itemLine;
    if (line > 0) records.push({ line, value: this.#parse(text.replace(/^[ \t\r\n]+/, ""), line) });
    else if (!last || this.#items > 0) throw this.#error("it is not valid JSON: a comma stands beside no value");
    else this.#outside += text;
    this.#items++;
    [this.#item, this.#itemLine] = ["", 0];
    if (!last) return;
    this.#list = "closed";
    this.#ended = --this.#depth === 0;
  }

  #parse(text: string, line: number | undefined): unknown {
    const parsed = parseValue(text);
    if ("value" in parsed) return parsed.value;
    throw new DataError(parsed.fault, { line: line && line + lineBreaks(text.slice(0, parsed.at ?? 0)) });
  }

  #checkSize(text: string): void {
    if (text.length <= MAX_RECORD) return;
    throw tooLong("a record", MAX_RECORD, this.#itemLine || 1, "If it holds a list of records, set parse.path");
  }

  #error(message: string): DataError {
    return new DataError(message, { line: this.#line });
  }
}
