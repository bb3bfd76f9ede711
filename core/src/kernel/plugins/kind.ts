import { z } from "zod";
import type { DefinitionKind } from "../definitions/kind.ts";
import { fingerprint } from "../fingerprint.ts";
import { Refusal } from "../refusal.ts";
import { LONGEST_SECRET, TypedIn } from "../secrets/field.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { UnsavedSecrets } from "../secrets/unsaved.ts";
import type { Catalogue } from "./catalogue.ts";
import { checkConfig, refuseUnknownFields, secretFieldsOf } from "./config.ts";
import type { LocalPlugins } from "./local-plugins.ts";

export const PluginSpec = z.strictObject({
  background: z
    .boolean()
    .default(true)
    .describe("False takes the plugin out of `system`, and of the contexts that list no plugins: its jobs there wait"),
  config: z.record(z.string(), z.unknown()).optional().describe("As the plugin's own schema asks"),
});
export type PluginSpec = z.infer<typeof PluginSpec>;

/** A definition of the plugin's name. One that has none is switched on, and has an empty configuration. */
export function pluginKind(catalogue: Catalogue, plugins: LocalPlugins, secrets: Secrets): DefinitionKind<PluginSpec> {
  return {
    name: "plugin",
    schema: PluginSpec,
    builtIn: {},

    prepare(name, { config }) {
      for (const { holder, key, field } of secretFieldsOf(catalogue.configs.get(name), config)) {
        const given = holder[key];
        if (typeof given !== "string" || given === "") continue;
        if (given.length > LONGEST_SECRET) {
          const message = `a secret may have ${LONGEST_SECRET} characters`;
          throw Refusal.invalid({ field: field.replace(/^input/, "config"), message });
        }
        holder[key] = new TypedIn(given);
      }
    },

    check(name, { config }) {
      catalogue.checkPlugin(name, "name");
      if (!config) return;
      const schema = catalogue.configs.get(name);
      if (!schema)
        throw Refusal.invalid({ field: "config", message: `the plugin "${name}" takes none. Leave it out.` });
      refuseUnknownFields(schema, config);
      checkConfig(schema, config);
    },

    async verify(name, { config }) {
      if (!config || fingerprint(config) === fingerprint(plugins.configOf(name) ?? null)) return;
      const unsaved = new UnsavedSecrets(secrets, config);
      const filled = await unsaved.fill(catalogue.configs.get(name), config);
      if (filled) unsaved.refuseIfAny(await plugins.tryConfig(name, filled));
    },
  };
}
