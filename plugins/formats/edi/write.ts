import { randomInt } from "node:crypto";
import type { Fields } from "@millrace/sdk/json";
import { type Document, fieldsOf, quoted, RecordFault } from "../record.ts";
import { LINE_ENDS } from "../text/options.ts";
import type { Delimiters } from "./segments.ts";
import { segmentsOf, spell } from "./spell.ts";
import { byNumber, isTag, type Layer, type Standard } from "./standard.ts";

/** The headers around one message, by the names of their elements. */
export interface Envelope {
  interchange: Fields;
  group?: Fields;
  message: Fields;
}

export interface Writing {
  standard: Standard;
  delimitersOf(interchange: Fields): Delimiters;
  lineEnd: "lf" | "crlf" | "none";
  check(text: string): string;
  /** Adds the options and the defaults to what a record brings. Missing references are added later. */
  complete(given: Envelope): Envelope;
  /** The segments that start an interchange, without their terminators. */
  opening(elements: Fields, delimiters: Delimiters): string[];
  /** A reference of this layer as the standard wants it. */
  reference(layer: Layer, reference: string): string;
}

interface Open {
  layer: Layer;
  /** What the record gave for it. A record that gives something else starts another. */
  given: string;
  delimiters: Delimiters;
  reference: string;
  count: number;
}

export function interchanges(writing: Writing): Document {
  const { standard, lineEnd } = writing;
  const terminator = writing.delimitersOf({}).segment;
  const end = terminator + (lineEnd === "none" || terminator === "\n" ? "" : LINE_ENDS[lineEnd]);
  const joined = (segments: string[]): string => writing.check(segments.map((segment) => segment + end).join(""));
  const trailer = ({ layer, count, reference, delimiters }: Open): string =>
    spell({ tag: layer.trailer, fields: { e1: count, e2: reference } }, delimiters);
  const envelopeTags = [standard.interchange, standard.group, standard.message].flatMap((one) => [
    one.header,
    one.trailer,
  ]);
  let open: Open[] = [];

  function begin(layer: Layer, fields: Fields, outer: Open | undefined, segments: string[]): Open {
    const next = outer ? ++outer.count : randomInt(100_000_000, 1_000_000_000);
    const reference = writing.reference(layer, String(fields.reference ?? next));
    const delimiters = outer?.delimiters ?? writing.delimitersOf(fields);
    const elements = byNumber(layer, { ...fields, reference });
    segments.push(
      ...(outer ? [spell({ tag: layer.header, fields: elements }, delimiters)] : writing.opening(elements, delimiters)),
    );
    return { layer, given: identity(fields), delimiters, reference, count: 0 };
  }

  return {
    record(value) {
      const record = fieldsOf(value);
      const { interchange, group, message } = writing.complete(envelopeOf(record, standard));
      const body = segmentsOf(record);
      const own = body.find(({ tag }) => envelopeTags.includes(tag));
      if (own) throw new RecordFault(`the record has ${own.tag}, which is written for it. Leave it out`);

      const wanted: [Layer, Fields][] = [[standard.interchange, interchange]];
      if (group) wanted.push([standard.group, group]);
      // An interchange holds either groups or bare messages.
      const differs = wanted.findIndex(([, fields], at) => open[at]?.given !== identity(fields));
      const kept = open.length !== wanted.length ? 0 : differs < 0 ? wanted.length : differs;
      const segments = open.slice(kept).reverse().map(trailer);
      const next = open.slice(0, kept).map((one) => ({ ...one }));
      for (const [layer, fields] of wanted.slice(kept)) next.push(begin(layer, fields, next.at(-1), segments));
      const inner = begin(standard.message, message, next.at(-1), segments);
      const spelled = body.map((segment) => spell(segment, inner.delimiters));
      const text = joined([...segments, ...spelled, trailer({ ...inner, count: body.length + 2 })]);
      open = next;
      return text;
    },
    end: () => joined(open.toReversed().map(trailer)),
  };
}

const identity = (fields: Fields): string => JSON.stringify(Object.entries(fields).map(String).sort());

function envelopeOf({ interchange, group, ...fields }: Fields, { message }: Standard): Envelope {
  const own = Object.entries(fields).filter(([key]) => !isTag(key));
  const [stranger] = own.find(([key]) => !Object.values(message.names).includes(key) && !/^e\d/.test(key)) ?? [];
  if (stranger !== undefined) {
    throw new RecordFault(`the field ${quoted(stranger)} is no segment. Map the record to fields named by tags`);
  }
  return {
    interchange: fieldsOf(interchange ?? {}, "interchange"),
    group: group ? fieldsOf(group, "group") : undefined,
    message: Object.fromEntries(own),
  };
}

/** The later ones win, where they have a value. */
export function merged(...sources: (Fields | undefined)[]): Fields {
  const entries = sources.flatMap((source) => Object.entries(source ?? {}));
  return Object.fromEntries(entries.filter(([, value]) => (value ?? "") !== ""));
}

export function demand(fields: Fields, prefix: string, ...names: string[]): void {
  const missing = names.find((name) => fields[name] === undefined);
  if (missing) throw new RecordFault(`${prefix}${missing} is missing. Map it, or set format.${prefix}${missing}`);
}

/** The present in UTC, as CCYYMMDD and HHMM. */
export function now(): { date: string; time: string } {
  const digits = new Date().toISOString().replace(/\D/g, "");
  return { date: digits.slice(0, 8), time: digits.slice(8, 12) };
}
