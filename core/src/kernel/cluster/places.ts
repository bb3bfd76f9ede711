/** A job's place says which nodes may run it, whatever its queue's `nodeType`. */
import { ANY_PLACE } from "../../store/records.ts";
import { takes } from "./nodes.ts";

export const onNode = (name: string): string => `node:${name}`;
export const onNodeType = (type: string): string => `type:${type}`;

export function readPlace(place: string, queueNodeType: string): { node: string } | { nodeType: string } {
  if (place === ANY_PLACE) return { nodeType: queueNodeType };
  const name = place.slice(place.indexOf(":") + 1);
  return place === onNode(name) ? { node: name } : { nodeType: name };
}

export function isAt(
  { name, types }: { name: string; types: string[] },
  place: string,
  queueNodeType: string,
): boolean {
  const wanted = readPlace(place, queueNodeType);
  return "node" in wanted ? wanted.node === name : takes(types, wanted.nodeType);
}
