import type { Catalogue } from "../../kernel/plugins/catalogue.ts";
import { Refusal, unknownName } from "../../kernel/refusal.ts";
import type { WayManifest } from "../../runner/messages.ts";
import type { Section } from "./options.ts";
import { HTTP, type ProfileSpec } from "./spec.ts";

/** One use of a format or a channel in a profile. */
export interface Use {
  section: Section;
  /** Such as `deliver.0`. */
  field: string;
  /** The section itself, with the options in it. */
  part: Record<string, unknown>;
  name: string;
  /** Absent if no plugin offers it that way. */
  way?: WayManifest;
}

export const takesRecords = ({ channels }: Catalogue, channel: string): boolean =>
  channels.get(channel)?.sender?.takes === "records";

export function usesIn({ formats, channels }: Catalogue, spec: ProfileSpec): Use[] {
  const { receive, parse, store, format, deliver } = spec;
  const uses: Use[] = [];
  const add = (section: Section, part: Use["part"], name: string, way?: WayManifest, field: string = section) =>
    uses.push({ section, field, part, name, way });
  if (receive.channel !== HTTP) add("receive", receive, receive.channel, channels.get(receive.channel)?.receiver);
  if (parse) add("parse", parse, parse.format, formats.get(parse.format)?.reader);
  if (store) add("store", store, store.channel, channels.get(store.channel)?.sender);
  if (format) add("format", format, format.format, formats.get(format.format)?.writer);
  for (const [index, target] of deliver.entries())
    add("deliver", target, target.channel, channels.get(target.channel)?.sender, `deliver.${index}`);
  return uses;
}

const NEEDS = {
  receive: ["channel", "receiver", "receive"],
  parse: ["format", "reader", "read"],
  store: ["channel", "sender", "send"],
  format: ["format", "writer", "write"],
  deliver: ["channel", "sender", "send"],
} as const;

/** Such as `reader csv`. */
export const wayOf = ({ section, name }: Use): string => `${NEEDS[section][1]} ${name}`;

/** For a use that has no way. */
export function noSuchWay({ formats, channels }: Catalogue, { section, field, name }: Use): Refusal {
  const [kind, way, verb] = NEEDS[section];
  const all: ReadonlyMap<string, object> = kind === "format" ? formats : channels;
  const able = [...all].flatMap(([each, ways]) => (Object(ways)[way] ? [each] : []));
  if (section === "receive") able.unshift(HTTP);
  const others = `Those that ${verb} are: ${able.join(", ")}.`;
  const message = all.has(name) ? `"${name}" cannot ${verb}. ${others}` : unknownName(name, able, others);
  return Refusal.invalid({ field: `${field}.${kind}`, message });
}
