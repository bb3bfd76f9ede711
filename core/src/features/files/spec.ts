import { z } from "zod";
import { duration } from "../../kernel/duration.ts";
import { shortList } from "../../kernel/refusal.ts";
import { type RuleSpec, TimeOfDay } from "../rules/index.ts";

const folder = z
  .string()
  .min(1)
  .max(4096)
  .regex(/^[^\0]*$/, "must be the path of a folder");

const WatchedPath = z
  .strictObject({
    directory: folder.describe("Its subfolders are not searched. It may hold variables and the cycle's date"),
    pattern: z.string().min(1).max(1000).optional().describe("A regular expression for the whole name"),
    name: z.string().min(1).max(1000).optional().describe("The one name to take, in place of a pattern"),
    count: z.int().min(1).max(100_000).optional().describe("Exactly this many new files. Absent: one or more"),
    semaphore: z
      .string()
      .regex(/^[^/\\\0]{1,50}$/, "must be the end of a file name, such as _sem")
      .optional()
      .describe("A file counts only once its name with this ending exists too"),
    access: z.enum(["read", "write"]).default("read").describe("Each file must open this way"),
    allowEmpty: z.boolean().optional().describe("In place of the section's"),
  })
  .refine(({ pattern, name }) => pattern === undefined || name === undefined, {
    path: ["name"],
    error: "give either a name or a pattern, not both",
  })
  .refine(({ name, count = 1 }) => name === undefined || count === 1, {
    path: ["count"],
    error: "can only be 1 for an exact name. Use a pattern for more files.",
  })
  .refine(({ name = "" }) => !name.includes("/"), {
    path: ["name"],
    error: "must not hold a folder: put that in directory",
  });
export type WatchedPath = z.infer<typeof WatchedPath>;

/** Whether it has the cycle's date. */
export const isDated = ({ directory, name, pattern }: WatchedPath): boolean =>
  [directory, name, pattern].some((text = "") => /\$\{\s*cycleDate\b/.test(text));

export const FilesSpec = z
  .strictObject({
    paths: shortList(WatchedPath, 20)
      .refine((paths) => paths.length > 0, "must have at least one path")
      .describe("A set has files from each"),
    group: z.boolean().default(false).describe("A set for each value of the named groups, equal across all paths"),
    settle: duration({ max: "1d" }).default("2s").describe("How long a file without a semaphore must be unchanged"),
    allowEmpty: z.boolean().default(false).describe("Whether to take an empty file that has no semaphore"),
    reprocess: z
      .boolean()
      .default(false)
      .describe("Takes processed files again at each occurrence, and still records them"),
    shared: z.boolean().default(false).describe("All nodes see the folders, so any may run a set"),
    missingIsError: z.boolean().default(true).describe("Missing files are an error on the rule, and raise an alert"),
    expectBy: TimeOfDay.optional().describe("When files count as missing. Absent: at the end of the cycle"),
    after: z
      .strictObject({
        copyTo: folder.optional().describe("A folder for copies. It may hold variables and the cycle's date"),
        delete: z.boolean().default(false).describe("Whether they are deleted, once any copy is synced"),
      })
      .optional()
      .describe("What is done to a set's files once its job has succeeded"),
  })
  .describe("The rule starts its task once for each complete set of files");
export type FilesSpec = z.infer<typeof FilesSpec>;

export const filesOf = (spec: RuleSpec): FilesSpec | undefined => (spec as { files?: FilesSpec }).files;
