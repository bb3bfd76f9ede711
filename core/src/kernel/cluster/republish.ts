import { coalesce } from "../coalesce.ts";
import type { Parts } from "../parts.ts";
import type { Catalogue } from "../plugins/catalogue.ts";
import type { LocalPlugins } from "../plugins/local-plugins.ts";

/**
 * A node with older plugins that starts while this one is not among the live nodes takes what only this one offers out
 * of the catalogue. This puts it back.
 */
export function keepPublished({ events, log }: Parts, plugins: LocalPlugins, catalogue: Catalogue): void {
  events.on(
    "poll",
    coalesce(log, "publish this node's plugins", async () => {
      if (!catalogue.hasAll([...plugins.activities.keys()], [...plugins.extensions])) await plugins.publish();
    }),
  );
}
