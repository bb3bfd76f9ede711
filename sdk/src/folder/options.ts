/** The options that channels of files have in common. */
import { z } from "zod";
import { fillName, type Placeholders, template } from "../placeholders.ts";
import { timespan } from "../timespan.ts";
import { compilePattern } from "./names.ts";

const INSIDE = /^(?!(?:[\s\S]*\/)?\.{0,2}(?:\/|$))/;
const ending = z.string().regex(/^[^/\\]{1,50}$/, "must be the end of a file name, such as .ok");

/** The schema of a regular expression for whole names. */
export const namePattern = (): z.ZodString =>
  z
    .string()
    .superRefine((pattern, context) => {
      try {
        compilePattern(pattern);
      } catch (error) {
        context.addIssue({ code: "custom", message: (error as Error).message });
      }
    })
    .meta({ format: "millrace-name-pattern" });

export const arrivalOptions = {
  pattern: namePattern()
    .optional()
    .describe("A regular expression for the whole name. Absent: all but hidden files and partial uploads"),
  name: z.string().min(1).optional().describe("The one name to take, in place of a pattern"),
  semaphore: ending.optional().describe("A file counts only once its name with this ending exists too"),
  settle: timespan().prefault("2s").describe("How long a file without a semaphore must be unchanged"),
  allowEmpty: z.boolean().default(false).describe("Whether to take an empty file that has no semaphore"),
};

export const departureOptions = {
  name: template()
    .regex(INSIDE, "must be a name inside the folder, with no empty part, . or ..")
    .optional()
    .describe(
      "The file's name, which may have subfolders. Absent: {jobId}.{extension}, or {jobId}-{index}.{extension}",
    ),
  ifDifferent: z
    .enum(["fail", "suffix", "replace"])
    .default("fail")
    .describe("What to do about a file of that name with other content"),
  semaphore: ending.optional().describe("Afterwards writes an empty file, named with this ending added"),
};

/** The relative path of a delivery's file. */
export const fileNameOf = (name: string | undefined, values: Placeholders): string =>
  fillName(name ?? (values.index === undefined ? "{jobId}.{extension}" : "{jobId}-{index}.{extension}"), values);
