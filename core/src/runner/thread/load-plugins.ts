import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundled } from "@millrace/plugins";
import type { Plugin } from "@millrace/sdk";
import * as sdk from "@millrace/sdk";
import { checkInput, Unfit } from "@millrace/sdk/executor/check-input";
import { entered, receiving } from "@millrace/sdk/executor/entered";
import { faultOf, manifestOf } from "@millrace/sdk/executor/manifest";
import { addOffers, noOffers, type Offers } from "@millrace/sdk/executor/offers";
import { owner } from "@millrace/sdk/executor/owner";
import type { Setups } from "@millrace/sdk/executor/setups";
import * as json from "@millrace/sdk/json";
import type { Jiti } from "jiti";
import type { Place, PluginSource, RunnerSettings } from "../messages.ts";
import type { ThreadTask } from "../thread-link.ts";
import { markLines, watchLines } from "./line-marks.ts";
import { locate } from "./locate.ts";
import type { Outlet } from "./outlet.ts";

/** Loads each plugin in turn, and says how far it has come, so that the node can tell where one hangs. */
export async function loadPlugins(
  { sources, settings, purpose }: ThreadTask,
  outlet: Outlet,
  setups: Setups,
): Promise<Offers> {
  const offers = noOffers();
  const describe = purpose === "describe";
  let jiti: Jiti | undefined;

  for (const [index, source] of sources.entries()) {
    let reached: Place = { file: source.specifier, line: null };
    outlet.say(["loading", index, null]);
    const stopWatching = watchLines((place) => {
      reached = place;
      if (describe) outlet.say(["loading", index, place]);
    });
    try {
      if (source.kind !== "bundled") jiti ??= await createLoader(settings);
      const load = (): ReturnType<typeof importPlugin> =>
        owner.run({ source: index }, importPlugin, source, jiti as Jiti);
      const { file, exported } = await load().catch(async (error: NodeJS.ErrnoException) => {
        // jiti fails the import when it cannot write to its cache.
        if (error?.code !== "ENOSPC" && error?.code !== "EDQUOT") throw error;
        jiti = await createLoader(settings, false);
        return load();
      });
      const fault = faultOf(exported);
      if (fault) {
        outlet.say(["not-loaded", index, { message: fault.message, file, line: lineOf(file, fault.near) }]);
        continue;
      }
      const plugin = exported as Plugin;
      const schema = plugin.setup?.definition.config;
      if (schema && source.trialConfig) await checkInput(schema, json.parseJson(source.trialConfig), "config");
      const line =
        describe && source.kind !== "bundled"
          ? lineOf(file, `name: "${plugin.name}"`, `name: '${plugin.name}'`, "definePlugin(")
          : null;
      outlet.say(["loaded", index, manifestOf(plugin, describe, source.kind === "bundled"), { file, line }]);
      const ready = plugin.setup ? entered(plugin, () => setups.enter(plugin, index)) : plugin;
      addOffers(
        offers,
        receiving(ready, () => tellOfReceiving(plugin, outlet)),
        source.kind === "bundled",
      );
    } catch (error) {
      outlet.say([
        "not-loaded",
        index,
        { ...locate(error, reached), faults: error instanceof Unfit ? error.faults : undefined },
      ]);
    } finally {
      stopWatching();
    }
  }
  return offers;
}

/** So that the node knows which listeners to restart when the plugin changes. */
function tellOfReceiving({ name }: Plugin, outlet: Outlet): undefined {
  const job = owner.getStore();
  if (job && "number" in job) outlet.say(["receives", job.number, name]);
}

async function createLoader({ folder, cacheFolder }: RunnerSettings, cached = true): Promise<Jiti> {
  const { createJiti } = await import("jiti");
  return createJiti(join(folder, "package.json"), {
    // One copy of the SDK, and no node_modules needed in the project.
    virtualModules: {
      "@millrace/sdk": sdk,
      "@millrace/sdk/folder": await import("@millrace/sdk/folder"),
      "@millrace/sdk/json": json,
      "@millrace/sdk/program": await import("@millrace/sdk/program"),
      "@millrace/sdk/webhooks": await import("@millrace/sdk/webhooks"),
    },
    // The default is a folder under /tmp, where another user could plant code.
    fsCache: cached && cacheFolder,
    tryNative: false,
    transformOptions: { babel: { plugins: [markLines] } },
  });
}

async function importPlugin(
  { kind, specifier }: PluginSource,
  jiti: Jiti,
): Promise<{ file: string; exported: unknown }> {
  if (kind === "bundled") return { file: specifier, exported: (await bundled[specifier]?.())?.default };
  const url = jiti.esmResolve(specifier, { try: true });
  if (!url) {
    throw new Error(
      kind === "package"
        ? "the package is not installed. Run `npm install` in the project's folder"
        : "the folder has no index.ts, index.js or package.json with a `main`",
    );
  }
  const file = fileURLToPath(url);
  // Left to itself, jiti runs JavaScript as it is, which marks no lines, and after any error runs it again compiled.
  const module = (await (kind === "path"
    ? jiti.evalModule(readFileSync(file, "utf8"), { filename: file, async: true, forceTranspile: true })
    : jiti.import(file))) as { default?: unknown };
  // jiti answers for a missing default export with the module itself.
  const exported = module.default ?? module;
  return { file, exported: "name" in Object(exported) || Object.hasOwn(module, "default") ? exported : undefined };
}

/** The first line that has one of the texts, tried in their order. */
function lineOf(file: string, ...texts: string[]): number {
  const lines = readFileSync(file, "utf8").split("\n");
  return texts.map((text) => lines.findIndex((line) => line.includes(text)) + 1).find((line) => line > 0) ?? 1;
}
