import { z } from "@millrace/sdk";
import { readTable, writeTable } from "../table/options.ts";

export const reading = z.lazy(() =>
  readTable().extend({
    sheet: z.string().optional().describe("The sheet's name. If unset, the first visible one that holds a table"),
    trim: z.boolean().default(true).describe("Drops spaces around the text of a cell"),
  }),
);

export const writing = z.lazy(() =>
  writeTable().extend({
    sheet: z
      .string()
      .regex(/^[^\\/?*:[\]\p{Cc}']{1,31}$/u, "must be 1 to 31 characters, without \\ / ? * : [ ] '")
      .default("Sheet1")
      .describe("The sheet's name"),
  }),
);

export type Reading = z.output<typeof reading>;
export type Writing = z.output<typeof writing>;
