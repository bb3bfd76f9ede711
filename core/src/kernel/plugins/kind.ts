import { Redactor, seek } from "@millrace/sdk/executor/redaction/redactor";
import { withSecrets } from "@millrace/sdk/executor/with-secrets";
import { z } from "zod";
import type { DefinitionKind } from "../definitions/kind.ts";
import { fingerprint } from "../fingerprint.ts";
import { Refusal } from "../refusal.ts";
import { LONGEST_SECRET, TypedIn, typedInto } from "../secrets/field.ts";
import type { Secrets } from "../secrets/secrets.ts";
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
      const typedIn = new Map(typedInto(config).map(({ field }) => [field.secret, field.value]));
      const read = async (secret: string): Promise<string> => typedIn.get(secret) ?? secrets.read(secret);
      const filled = await withSecrets(catalogue.configs.get(name), config, read).catch((error: unknown) => {
        // Files are applied at the first start, before anyone could store a secret.
        if (!(error instanceof Refusal)) throw error;
      });
      if (!filled) return;
      const faults = await plugins.tryConfig(name, filled.value);
      const redactor = new Redactor(filled.secrets.map(({ value }) => seek(value)));
      if (faults.length > 0)
        throw Refusal.invalid(...faults.map(({ field, message }) => ({ field, message: redactor.text(message) })));
    },
  };
}
