import { REACH_KEYWORD, type ReachKind } from "@millrace/sdk";
import { markedFields, type Schema } from "@millrace/sdk/executor/marked-fields";
import type { HostRule, Reach } from "../../runner/messages.ts";
import { parseHostRule } from "./host-rule.ts";

const USUAL_PORTS: Record<string, number> = { "http:": 80, "https:": 443 };

/** The hosts and folders that a definition names, in the options that their JSON Schema marks with `reaches()`. */
export function namedReach(schema: Schema, options: unknown): Pick<Reach, "hosts" | "folders"> {
  const named = (kind: ReachKind): { text: string; port: unknown }[] =>
    markedFields(schema, { input: options }, (part) => part[REACH_KEYWORD] === kind).flatMap(({ holder, key }) => {
      const text = holder[key];
      return typeof text === "string" ? [{ text, port: holder.port }] : [];
    });
  const urls = named("url").flatMap(({ text }) => (URL.canParse(text) ? [new URL(text)] : []));
  return {
    hosts: [
      ...named("host").flatMap(({ text, port }) => oneHost(text, typeof port === "number" ? port : undefined)),
      ...urls.flatMap(({ hostname, port, protocol }) => oneHost(hostname, Number(port) || USUAL_PORTS[protocol])),
    ],
    folders: named("path").map(({ text }) => ({ path: text, write: true })),
  };
}

/** A wildcard, a range or a placeholder names no host in particular. */
function oneHost(host: string, port: number | undefined): HostRule[] {
  const rule = /[*/{]/.test(host) ? undefined : parseHostRule(host);
  return rule ? [{ ...rule, port }] : [];
}
