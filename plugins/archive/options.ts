import { defineSetup, z } from "@millrace/sdk";
import { departureOptions } from "@millrace/sdk/folder";

const limits = z.strictObject({
  maxFiles: z.int().min(1).max(1_000_000).default(10_000).describe("The entries of one zip"),
  maxUnpackedMb: z.int().min(1).default(4096).describe("What one archive may unpack to"),
  maxRatio: z.int().min(1).default(200).describe("How many times its own size, once it unpacks to more than 10 MB"),
});
export type Limits = z.infer<typeof limits>;

export const setup = defineSetup({ config: limits });

const path = z.string().min(1).max(4096);

/** Not strict, since a rule adds the groups of its pattern. */
const moving = (to: string) =>
  z.object({
    files: z
      .array(z.union([path, z.object({ path: path.describe("Of the file") })]))
      .min(1)
      .max(10_000)
      .describe("Paths, or the files that a rule has found"),
    to: path.describe(to),
    ifDifferent: departureOptions.ifDifferent,
  });

export const unpacking = moving("The folder for what they hold");
export const gzipping = moving("The folder for their .gz files");
export const zipping = moving("The path of the zip");
export type Input = z.infer<typeof zipping>;
