import type { Finder } from "./item.ts";
import { nodeTrouble, pluginTrouble } from "./nodes.ts";
import { queueTrouble } from "./queues.ts";

/** What the start page asks for things that need attention. Within a tone, items keep this order. */
export const FINDERS: Finder[] = [
  // One a line.
  nodeTrouble,
  pluginTrouble,
  queueTrouble,
];
