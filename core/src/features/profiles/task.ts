import { stringifyJson } from "@millrace/sdk/json";
import { z } from "zod";
import { slotsIn } from "../../expressions/template.ts";
import { checkSlots } from "../../kernel/jobs/tasks.ts";
import { Refusal, unknownName } from "../../kernel/refusal.ts";
import type { TaskKind } from "../rules/index.ts";
import type { Profile } from "./intake.ts";
import type { ProfileParts } from "./parts.ts";
import { START, STARTERS } from "./protocol.ts";

export const ProfileTask = z.strictObject({
  profile: z.string().describe("Each of the rule's files becomes a job of it"),
  input: z
    .unknown()
    .optional()
    .describe("For a rule without files: a text, or else JSON. Strings that begin with `=` are JSONata"),
});

/** `task: {profile}` in a rule. */
export function profileTask({ profiles, intake }: ProfileParts): TaskKind<z.output<typeof ProfileTask>> {
  function named(profile: string): Profile {
    const found = profiles.find(profile);
    if (found) return found;
    throw Refusal.invalid({ field: "profile", message: unknownName(profile, profiles.names(), "Define it first.") });
  }
  return {
    field: "profile",
    schema: ProfileTask,
    check({ profile, input }, later) {
      named(profile);
      checkSlots(slotsIn(input), "input");
      if (input !== undefined && later.includes("files"))
        throw Refusal.invalid({ field: "input", message: "would not be used: the rule's files are the input" });
    },
    jobOf({ profile, input }, { terms, data, leftOver }) {
      const { spec } = named(profile);
      const slots = slotsIn({ input });
      return {
        activity: START,
        ...intake.placeOf(spec),
        priority: spec.priority,
        input: stringifyJson({ profile, input, files: data?.files, leftOver: leftOver?.length ? leftOver : undefined }),
        watchers: [STARTERS],
        terms: { ...terms, timeout: null, throttle: "off", slots: slots.length > 0 ? slots : undefined },
      };
    },
  };
}
