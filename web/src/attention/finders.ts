import { brokenChanges, openAlerts } from "./alerts.ts";
import { flowTrouble } from "./flows.ts";
import type { Finder } from "./item.ts";
import { nodeTrouble, pluginTrouble } from "./nodes.ts";
import { profileTrouble } from "./profiles.ts";
import { queueTrouble } from "./queues.ts";
import { ruleTrouble } from "./rules.ts";
import { serviceTrouble } from "./services.ts";
import { throttleTrouble } from "./throttle.ts";

/** What the start page asks for things that need attention. Within a tone, items keep this order. */
export const FINDERS: Finder[] = [
  // One a line.
  nodeTrouble,
  pluginTrouble,
  ruleTrouble,
  flowTrouble,
  serviceTrouble,
  profileTrouble,
  openAlerts,
  brokenChanges,
  throttleTrouble,
  queueTrouble,
];
