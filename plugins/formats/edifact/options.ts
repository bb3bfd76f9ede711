import { z } from "@millrace/sdk";
import * as edi from "../edi/options.ts";

export const { reading } = edi;

export const writing = z.lazy(() =>
  edi.writing().extend({
    version: edi.text("For records that have none. If unset, D"),
    release: edi.text("For records that have none. If unset, 96A"),
    syntax: z
      .enum(["UNOA", "UNOB", "UNOC", "UNOD", "UNOE", "UNOF", "UNOW"])
      .default("UNOC")
      .describe("The character set. UNOC is ISO-8859-1 and UNOW is UTF-8"),
    syntaxVersion: z.int().min(1).max(4).optional().describe("If unset, 4 for UNOW and otherwise 3"),
    interchange: edi
      .interchange()
      .extend({ test: edi.text("1 marks a test") })
      .optional()
      .describe("Takes the place of what the records have"),
  }),
);

export type Reading = edi.Reading;
export type Writing = z.output<typeof writing>;
