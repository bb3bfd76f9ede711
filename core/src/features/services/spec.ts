import { z } from "zod";
import { DEFINITION_NAME } from "../../kernel/definitions/kind.ts";
import { duration } from "../../kernel/duration.ts";
import { shortList } from "../../kernel/refusal.ts";
import { WindowSpec } from "./window.ts";

export const MASTER = "MASTER";
export const KILLER = "KILLER";
export const LAUNCH = "system.launch";

function texts(longest: number) {
  const text = z.string().min(1).max(longest).optional();
  return z
    .preprocess(
      (given) => (typeof given === "string" ? { en: given } : given),
      z.strictObject({ en: text.describe("English"), cs: text.describe("Czech"), sk: text.describe("Slovak") }),
    )
    .optional();
}

const word = z
  .string('must be text. Put a number in quotes: "8080"')
  .max(10_000)
  .refine((text) => !text.includes("\0"), "must hold no NUL");

export const ServiceSpec = z.strictObject({
  parent: z.string().nullable().default(MASTER).describe("Stopping or disabling that service stops this one"),
  title: texts(200).describe("Its name for people: by language, or one text"),
  description: texts(2000).describe("What it does: by language, or one text"),
  activity: z.string().optional().describe("What each cycle runs. Give this or `launcher`"),
  input: z.unknown().optional().describe("For the activity"),
  context: z.string().optional().describe("For the activity. Absent: that of its own queue, else `system`"),
  launcher: word.min(1).optional().describe("A program in the project's services/ folder"),
  args: shortList(word, 100).optional().describe("For the launcher, as they are: no shell reads them"),
  every: duration({ min: "100ms" })
    .optional()
    .describe("The pause from the end of one cycle to the start of the next. Absent: it runs continuously"),
  window: WindowSpec.optional().describe("The days and hours in which it runs. Absent: always"),
  timeZone: z.string().max(100).optional().describe("That of the window. Absent: that of the settings, else UTC"),
  servers: shortList(z.string().regex(DEFINITION_NAME, "must be the name of a node"), 100)
    .optional()
    .describe("The nodes where it may run. Absent: any one background node"),
  silentAfter: duration({ min: "100ms" })
    .optional()
    .describe("With no sign of life for this long it is not responding. Absent: silence is no fault"),
  killAfter: duration()
    .default("1m")
    .describe("Asked to stop, or done by its own word, and still there after this long: it is ended by force"),
  enabled: z.boolean().default(true).describe("False switches it and its subtree off"),
});
export type ServiceSpec = z.infer<typeof ServiceSpec>;
