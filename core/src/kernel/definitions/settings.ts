import { z } from "zod";
import { duration } from "../duration.ts";
import { Refusal } from "../refusal.ts";
import type { DefinitionKind } from "./kind.ts";

const Settings = z.strictObject({
  keepIdempotencyKeys: duration({ min: "1s" }).default("30d").describe("How long a repeat returns the first job"),
});
export type Settings = z.infer<typeof Settings>;

/** The one document of its kind, whose name is `settings` too. */
export const settingsKind: DefinitionKind<Settings> = {
  name: "settings",
  schema: Settings,
  builtIn: { settings: {} },
  check(name) {
    if (name !== "settings") throw Refusal.invalid({ field: "name", message: 'must be "settings": there is only one' });
  },
};
