import { DataError, type ReadRecord } from "@millrace/sdk";
import { MAX_NAME } from "../limits.ts";
import { quoted } from "../record.ts";
import { Message } from "./message.ts";
import type { Reading } from "./options.ts";
import { type Elements, type Segment, Segments, type Syntax } from "./segments.ts";
import { byName, type Layer, type Standard } from "./standard.ts";

/** The messages of an input, each with its envelope. `prepare` sees each segment first. */
export async function* readMessages(
  texts: AsyncIterable<string>,
  syntax: Syntax,
  envelopes: Envelopes,
  prepare?: (segment: Segment) => void,
): AsyncGenerator<ReadRecord[]> {
  const segments = new Segments(syntax);
  let last: Segment | undefined;
  function recordsOf(text: string, ended: boolean): ReadRecord[] {
    const records: ReadRecord[] = [];
    for (last of segments.take(text, ended)) {
      prepare?.(last);
      const record = envelopes.take(last);
      if (record) records.push(record);
    }
    return records;
  }

  for await (const text of texts) {
    const records = recordsOf(text, false);
    if (records.length > 0) yield records;
  }
  yield recordsOf("", true);
  if (!last) throw new DataError(`the input is empty: it has no ${syntax.name} interchange`, { line: 1 });
  envelopes.end(last.line);
}

interface Open {
  layer: Layer;
  fields: Elements;
  /** The groups or messages in it so far. */
  count: number;
}

/** Follows the headers and trailers around messages, and checks that they agree. */
export class Envelopes {
  readonly #standard: Standard;
  readonly #options: Reading;
  readonly #layers: Layer[];
  readonly #open: Open[] = [];
  #message: Message | undefined;

  constructor(standard: Standard, options: Reading) {
    this.#standard = standard;
    this.#options = options;
    this.#layers = [standard.interchange, standard.group, standard.message];
  }

  take(segment: Segment): ReadRecord | undefined {
    const { tag, line } = segment;
    const layer = this.#layers.find(({ header, trailer }) => tag === header || tag === trailer);
    if (layer) return tag === layer.header ? this.#begin(layer, segment) : this.#close(layer, segment);
    // X12's acknowledgment of an interchange stands in no message.
    if (!this.#message && tag !== "TA1") {
      const { header } = this.#standard.message;
      throw new DataError(`the segment ${quoted(segment.text)} is in no message: ${header} is missing before it`, {
        line,
      });
    }
    this.#message?.add(segment);
    return undefined;
  }

  end(line: number): void {
    const open = this.#open.at(-1);
    if (open) throw new DataError(`the input ends with no ${open.layer.trailer}, so it may be cut short`, { line });
  }

  #begin(layer: Layer, header: Segment): undefined {
    const outer = this.#open.at(-1);
    if (outer && this.#layers.indexOf(outer.layer) >= this.#layers.indexOf(layer)) {
      throw new DataError(`${outer.layer.trailer} is missing before ${header.tag}`, { line: header.line });
    }
    if (header.text.length > MAX_NAME) {
      throw new DataError(`${header.tag} is past the limit of ${MAX_NAME} characters`, { line: header.line });
    }
    if (outer) outer.count++;
    const fields = byName(layer, header.elements);
    if (layer === this.#standard.message) {
      const around = this.#open.map((open) => [
        open.layer === this.#standard.group ? "group" : "interchange",
        { ...open.fields },
      ]);
      const groups = { ...this.#standard.groupsOf(fields.type ?? ""), ...this.#options.groups };
      this.#message = new Message(header, { ...Object.fromEntries(around), ...fields }, groups);
    }
    this.#open.push({ layer, fields, count: 0 });
  }

  #close(layer: Layer, trailer: Segment): ReadRecord | undefined {
    const { line } = trailer;
    if (!this.#open.some((open) => open.layer === layer)) {
      throw new DataError(`${layer.trailer} has no ${layer.header} before it`, { line });
    }
    const open = this.#open.pop() as Open;
    if (open.layer !== layer) throw new DataError(`${open.layer.trailer} is missing before ${layer.trailer}`, { line });
    const message = this.#message;
    this.#message = undefined;
    const fault = this.#disagreement(open, trailer, message ? message.length + 1 : open.count);
    if (message) return message.end(trailer, fault);
    if (fault) throw new DataError(fault, { line });
    return undefined;
  }

  #disagreement({ layer, fields }: Open, { elements }: Segment, count: number): string | undefined {
    const { e1: stated = "", e2: repeated = "" } = elements;
    const { reference = "" } = fields;
    const unpadded = (text: string): string => text.trim().replace(/^0+(?=\d)/, "");
    if (this.#options.checkReferences && unpadded(repeated) !== unpadded(reference)) {
      return `the reference ${quoted(repeated)} in ${layer.trailer} differs from ${quoted(reference)} in ${layer.header}. To take it as it is, set parse.checkReferences to false`;
    }
    if (this.#options.checkCounts && unpadded(stated) !== String(count)) {
      return `the count in ${layer.trailer} is ${quoted(stated)}, and should be ${count}. To take it as it is, set parse.checkCounts to false`;
    }
    return undefined;
  }
}
