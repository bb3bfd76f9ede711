import { z } from "zod";
import { duration } from "../duration.ts";
import { Refusal } from "../refusal.ts";
import type { Definitions } from "./definitions.ts";
import type { DefinitionKind } from "./kind.ts";

const Settings = z.strictObject({
  keepIdempotencyKeys: duration({ min: "1s" })
    .default("30d")
    .describe("How long a repeat returns the first job. A change applies to existing keys too"),
  requestRate: z
    .strictObject({
      limit: z.int().min(1).max(1_000_000_000).describe("How many requests"),
      per: duration({ min: "1s", max: "1d" }).describe("In what time, from `1s` to `1d`"),
    })
    .default({ limit: 20_000, per: "10s" })
    .describe("How many requests each token or user may make of each node"),
});
export type Settings = z.infer<typeof Settings>;

/** The one document of its kind, whose name is `settings` too. `more` are the features' fields. */
export function settingsKind(more: z.ZodRawShape): DefinitionKind<Settings> {
  return {
    name: "settings",
    schema: Settings.extend(more) as unknown as z.ZodType<Settings>,
    builtIn: { settings: {} },
    check(name) {
      if (name !== "settings")
        throw Refusal.invalid({ field: "name", message: 'must be "settings": there is only one' });
    },
  };
}

/** As they are now, with the fields that a feature has added. */
export const currentSettings = <Fields extends z.ZodRawShape>(
  settings: Definitions<Settings>,
): Settings & z.output<z.ZodObject<Fields>> =>
  settings.get("settings").spec as Settings & z.output<z.ZodObject<Fields>>;
