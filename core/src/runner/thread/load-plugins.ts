import type { Plugin } from "@millrace/sdk";
import { checkInput, Unfit } from "@millrace/sdk/executor/check-input";
import { entered, receiving } from "@millrace/sdk/executor/entered";
import { faultOf, manifestOf, optionSchemasOf } from "@millrace/sdk/executor/manifest";
import { addOffers, noOffers, type Offers } from "@millrace/sdk/executor/offers";
import { owner } from "@millrace/sdk/executor/owner";
import type { Setups } from "@millrace/sdk/executor/setups";
import { parseJson } from "@millrace/sdk/json";
import type { Place, PluginSource } from "../messages.ts";
import type { ThreadTask } from "../thread-link.ts";
import { Importer, Misfit } from "./code/importer.ts";
import { watchLines } from "./code/line-marks.ts";
import { lineOf, locate } from "./code/locate.ts";
import type { Outlet } from "./outlet.ts";

/** Loads each plugin in turn, and says how far it has come, so that the node can tell where one hangs. */
export async function loadPlugins(
  { sources, settings, purpose }: ThreadTask,
  outlet: Outlet,
  setups: Setups,
): Promise<Offers> {
  const offers = noOffers();
  const describe = purpose === "describe";
  const importer = new Importer(settings, outlet);

  for (const [index, source] of sources.entries()) {
    let reached: Place = { file: source.specifier, line: null };
    const isBundled = source.kind === "bundled";
    // It waits until the node has heard, which only code that might end the runner is worth.
    if (describe || !isBundled) outlet.say(["loading", index, null]);
    const stopWatching = watchLines((place) => {
      reached = place;
      if (describe) outlet.say(["loading", index, place]);
    });
    try {
      const { file, exported } = await owner.run({ source: index }, () => importer.import(source, index));
      const fault = isBundled ? undefined : faultOf(exported);
      if (fault) {
        outlet.say(["not-loaded", index, { message: fault.message, file, line: lineOf(file, fault.near) }]);
        continue;
      }
      const plugin = exported as Plugin;
      await runTrials(plugin, source);
      const line =
        describe && !isBundled
          ? lineOf(file, `name: "${plugin.name}"`, `name: '${plugin.name}'`, "definePlugin(")
          : null;
      const withSchemas = describe && !source.trialConfig && !source.trialOptions;
      outlet.say(["loaded", index, manifestOf(plugin, withSchemas, isBundled), { file, line }]);
      const ready = plugin.setup ? entered(plugin, () => setups.enter(plugin, index)) : plugin;
      addOffers(
        offers,
        receiving(ready, () => tellOfReceiving(plugin, outlet)),
        isBundled,
      );
    } catch (error) {
      outlet.say([
        "not-loaded",
        index,
        {
          ...locate(error, error instanceof Misfit ? error.at : reached),
          faults: error instanceof Unfit ? error.faults : undefined,
        },
      ]);
    } finally {
      stopWatching();
    }
  }
  return offers;
}

async function runTrials(plugin: Plugin, { kind, trialConfig, trialOptions = [] }: PluginSource): Promise<void> {
  const config = plugin.setup?.definition.config;
  if (config && trialConfig) await checkInput(config, parseJson(trialConfig), "config");
  for (const { way, field, json } of trialOptions) {
    const schema = optionSchemasOf(plugin, kind === "bundled").get(way);
    if (schema) await checkInput(schema, parseJson(json), field);
  }
}

/** So that the node knows which listeners to restart when the plugin changes. */
function tellOfReceiving({ name }: Plugin, outlet: Outlet): undefined {
  const job = owner.getStore();
  if (job && "number" in job) outlet.say(["receives", job.number, name]);
}
