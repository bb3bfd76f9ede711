import type { ReadRecord } from "@millrace/sdk";
import type { Fields } from "@millrace/sdk/json";
import { MAX_PARTS, MAX_RECORD, tooLong, tooManyParts } from "../limits.ts";
import { faulty, quoted } from "../record.ts";
import type { Groups } from "./options.ts";
import type { Segment } from "./segments.ts";
import { isTag } from "./standard.ts";

const MEND = "Ask the sender to split the message";

/** Builds the record of one message, with each segment in the group that it belongs to. */
export class Message {
  readonly #header: Segment;
  readonly #value: Fields;
  readonly #groups: Groups;
  readonly #open: { tag: string; fields: Fields }[] = [];
  readonly #texts: string[];
  #size = 0;
  #parts = 0;
  #fault: string | undefined;

  constructor(header: Segment, value: Fields, groups: Groups) {
    this.#header = header;
    this.#value = value;
    this.#groups = groups;
    this.#texts = [header.text];
  }

  /** How many segments it has so far, with its header. */
  get length(): number {
    return this.#texts.length;
  }

  add({ tag, elements, text }: Segment): void {
    const position = this.#texts.push(text);
    this.#size += text.length;
    this.#parts += 1 + Object.keys(elements).length;
    if (this.#size > MAX_RECORD) throw tooLong("a message", MAX_RECORD, this.#header.line, MEND);
    if (this.#parts > MAX_PARTS) throw tooManyParts("segments and elements", this.#header.line, MEND);
    if (!isTag(tag)) {
      this.#fault ??= `segment ${position}, ${quoted(text)}, starts with no tag. Look for a delimiter in the text before it`;
      return;
    }
    const fields: Fields = { position, ...elements };
    const parent = this.#parentOf(tag);
    parent[tag] ??= [];
    (parent[tag] as Fields[]).push(fields);
    if (this.#groups[tag]) this.#open.push({ tag, fields });
  }

  end(trailer: Segment, fault: string | undefined): ReadRecord {
    const [{ line }, value] = [this.#header, this.#value];
    const first = this.#fault ?? fault;
    return first ? faulty(line, first, [...this.#texts, trailer.text].join("\n"), value) : { line, value };
  }

  /** Ends the groups that this segment cannot be in. No group holds another of its own kind. */
  #parentOf(tag: string): Fields {
    const ended = this.#open.findIndex((open) => {
      const group = this.#groups[open.tag];
      return open.tag === tag || (!Array.isArray(group) && group?.until.includes(tag));
    });
    if (ended >= 0) this.#open.length = ended;
    for (let open = this.#open.at(-1); open; open = this.#open.at(-1)) {
      const group = this.#groups[open.tag];
      if (!Array.isArray(group) || group.includes(tag)) return open.fields;
      this.#open.pop();
    }
    return this.#value;
  }
}
