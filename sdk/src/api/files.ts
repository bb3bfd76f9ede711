import { z } from "zod";
import { instant } from "./instant.ts";

export const SetState = z
  .enum(["running", "broken", "cancelled", "finishing", "done"])
  .describe("That of its set. `finishing`: the job has succeeded, and `after` is still to be done");
export type SetState = z.infer<typeof SetState>;

export const ProcessedFile = z.object({
  id: z.string(),
  path: z.string(),
  name: z.string(),
  size: z.int(),
  sha256: z.string(),
  groups: z.record(z.string(), z.string()),
  jobId: z.string().describe("That of the last set that it was in"),
  state: SetState,
  node: z.string().nullable().describe("Null where all nodes see the folder"),
  takenAt: instant,
  goneAt: instant.nullable().describe("When it was deleted, replaced, or found to have gone"),
  copy: z.string().nullable().describe("Its path in `copyTo`"),
  sentAgain: z.boolean().describe("It has come again, unchanged, after it had gone"),
});
export type ProcessedFile = z.infer<typeof ProcessedFile>;

const SetFile = z.object({ path: z.string(), name: z.string(), size: z.int() });

export const FilesPreview = z.object({
  message: z.string(),
  files: z
    .array(
      SetFile.extend({
        groups: z.record(z.string(), z.string()),
        state: z.enum(["ready", "waiting", "faulty", "processed"]),
        reason: z.string().nullable(),
      }),
    )
    .describe("Those whose names match, but for the ones that the rule has taken and that have not been touched since"),
  sets: z
    .array(z.object({ groups: z.record(z.string(), z.string()), files: z.array(SetFile) }))
    .describe("Complete ones"),
  awaited: z.array(z.string()).describe("What keeps the others from being complete"),
  truncated: z.boolean().describe("A list has been cut at 1,000 items"),
});
export type FilesPreview = z.infer<typeof FilesPreview>;
