import { Role } from "@millrace/sdk/api";
import { z } from "zod";
import { type Caller, FLOW_GRANT, PROFILE_GRANT } from "../../kernel/caller.ts";
import { DEFINITION_NAME } from "../../kernel/definitions/kind.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { pluginOf } from "../../kernel/plugins/names.ts";
import { Refusal, shortList, unknownName } from "../../kernel/refusal.ts";

/** What a token or a user may do. */
export const Grants = z.strictObject({
  role: Role.describe("What it may do"),
  activities: shortList(z.string(), 1000)
    .default([])
    .describe(
      "For a trigger: what it may start. `shop.*` is all of a plugin's, `flow:nightly` a flow, and `profile:orders` a profile",
    ),
  contexts: shortList(z.string().regex(DEFINITION_NAME), 1000).default([]).describe("Those that it may name"),
});

export type Granted = Pick<Caller, "role" | "activities" | "contexts">;

/** Refuses grants that would not do what they seem to. */
export function checkGrants(
  { catalogue, contexts: known, definitionsOf }: Kernel,
  { role, activities, contexts }: Omit<Granted, "role"> & { role: Role | null },
): void {
  if (role !== "trigger" && activities.length > 0) {
    throw Refusal.invalid({
      field: "activities",
      message: "limits only a trigger, and would not limit another role",
    });
  }
  for (const [index, context] of contexts.entries()) known.checkName(context, `contexts.${index}`);
  const offered = new Set(catalogue.views().flatMap(({ name }) => [name, `${pluginOf(name)}.*`]));
  for (const [granted, prefix] of Object.entries({ flow: FLOW_GRANT, profile: PROFILE_GRANT }))
    for (const { name } of definitionsOf(granted)) offered.add(prefix + name);
  const unknown = activities.findIndex((name) => !offered.has(name));
  if (unknown < 0) return;
  const message = unknownName(
    activities[unknown] as string,
    offered,
    'GET /api/v1/activities lists them. A flow is named as in "flow:nightly", and a profile as in "profile:orders".',
  );
  throw Refusal.invalid({ field: `activities.${unknown}`, message });
}
