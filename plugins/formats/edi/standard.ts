import type { Fields } from "@millrace/sdk/json";
import type { Groups } from "./options.ts";
import { TAG } from "./options.ts";
import type { Elements } from "./segments.ts";

/** One layer of the envelope. Its trailer has a count, and then the header's reference. */
export interface Layer {
  header: string;
  trailer: string;
  /** The names by which a record knows the header's elements. Any others keep their numbers. */
  names: Record<string, string>;
}

/** What EDIFACT and X12 differ in, once they are split into segments. */
export interface Standard {
  interchange: Layer;
  group: Layer;
  message: Layer;
  groupsOf(type: string): Groups;
}

export function byName({ names }: Layer, elements: Elements): Elements {
  const entries = Object.entries(elements).map(([key, value]) => [names[key] ?? key, value.trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value !== ""));
}

export function byNumber({ names }: Layer, fields: Fields): Fields {
  const numbers = new Map(Object.entries(names).map(([key, name]) => [name, key]));
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [numbers.get(name) ?? name, value]));
}

export const isTag = (text: string): boolean => TAG.test(text);

/** Groups from a short notation: the tags in each, or after "until" those that end it. */
export function groups(table: Record<string, string>): Groups {
  return Object.fromEntries(
    Object.entries(table).map(([tag, text]) => {
      const [first, ...others] = text.split(" ") as [string, ...string[]];
      return [tag, first === "until" ? { until: others } : [first, ...others]];
    }),
  );
}
