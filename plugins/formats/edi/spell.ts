import { type Fields, isFields } from "@millrace/sdk/json";
import { plainDigits } from "../fields/number.ts";
import { asList, fieldsOf, quoted, RecordFault } from "../record.ts";
import type { Delimiters } from "./segments.ts";
import { isTag } from "./standard.ts";

const ELEMENT = /^e([1-9]\d?)(?:r([1-9]\d{0,2}))?(?:_([1-9]\d?))?$/;

export interface TaggedFields {
  tag: string;
  fields: Fields;
}

/** A record's segments in the order of their fields, or by their `position` if each has one, as when it was read. */
export function segmentsOf(record: Fields): TaggedFields[] {
  const within = (parent: Fields): TaggedFields[] =>
    Object.keys(parent)
      .filter(isTag)
      .flatMap((tag) => asList(parent[tag]).map((item) => ({ tag, fields: fieldsOf(item, `the segment ${tag}`) })))
      .flatMap((segment) => [segment, ...within(segment.fields)]);
  const segments = within(record);
  const positions = new Set(segments.map(({ fields }) => fields.position));
  if (positions.size < segments.length || ![...positions].every(Number.isInteger)) return segments;
  return segments.sort((a, b) => (a.fields.position as number) - (b.fields.position as number));
}

/** A segment without its terminator. The segments in its group are left out. */
export function spell({ tag, fields }: TaggedFields, delimiters: Delimiters): string {
  const elements: string[][][] = [[[tag]]];
  for (const [key, value] of Object.entries(fields)) {
    if (key === "position" || isTag(key) || (value ?? "") === "") continue;
    const [, element, repetition = 1, component = 1] = ELEMENT.exec(key) ?? [];
    if (!element) throw new RecordFault(`${tag} has the field ${quoted(key)}. Its fields are e1, e1_2, e2 and so on`);
    if (Number(repetition) > 1 && !delimiters.repetition) {
      throw new RecordFault(`${tag}.${key} is a repetition, which this version of the syntax does not have`);
    }
    const repetitions = elements[Number(element)] ?? [];
    const components = repetitions[Number(repetition) - 1] ?? [];
    components[Number(component) - 1] = escaped(value, `${tag}.${key}`, delimiters);
    repetitions[Number(repetition) - 1] = components;
    elements[Number(element)] = repetitions;
  }
  return elements
    .map((repetitions) => repetitions.map((parts) => parts.join(delimiters.component)).join(delimiters.repetition))
    .join(delimiters.element);
}

export function escaped(value: unknown, name: string, delimiters: Delimiters): string {
  if (Array.isArray(value) || isFields(value)) throw new RecordFault(`${name} is a list or an object. Map it to text`);
  const text = typeof value === "string" ? value : plainDigits(value);
  if (/\p{Cc}/u.test(text))
    throw new RecordFault(`${name} has a line break or a control character. Replace it in the map`);
  const { segment, element, component, repetition, release } = delimiters;
  return text.replace(/[^a-z\d ]/gi, (one) => {
    if (![segment, element, component, repetition, release].includes(one)) return one;
    if (release) return release + one;
    throw new RecordFault(`${name} has the delimiter ${quoted(one)}. Replace it in the map, or set format.delimiters`);
  });
}
