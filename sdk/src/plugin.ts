import type { Activity } from "./activity.ts";
import type { Channel } from "./channel.ts";
import type { Extension } from "./extension.ts";
import type { Format } from "./format.ts";
import type { Service } from "./service.ts";
import type { Setup } from "./setup.ts";

export interface Plugin {
  /** The first half of the names that it offers: `shop` in `shop.invoice`. */
  name: string;
  description?: string;
  version?: string;
  /** Its configuration, and what each thread keeps for it. */
  setup?: Setup;
  activities?: Record<string, Activity>;
  extensions?: Record<string, Extension>;
  channels?: Record<string, Channel>;
  formats?: Record<string, Format>;
  services?: Record<string, Service>;
}

/**
 * Defines a plugin: the default export of a file in a project's `plugins/` folder, or of an npm package.
 *
 * @example
 * export default definePlugin({ name: "shop", activities: { invoice } });
 */
export function definePlugin<const Offered extends Plugin>(plugin: Offered): Offered {
  return plugin;
}
