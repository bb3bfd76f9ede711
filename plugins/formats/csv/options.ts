import { z } from "@millrace/sdk";
import { writtenDecimal } from "../fields/options.ts";
import { readTable, writeTable } from "../table/options.ts";
import { inputEncoding, lineEnd, outputEncoding } from "../text/options.ts";

const delimiter = () =>
  z.string().regex(/^[^"\r\n]{1,4}$/, "must be one to four characters, and no quote or line break");

export const reading = z.lazy(() =>
  readTable().extend({
    encoding: inputEncoding(),
    delimiter: delimiter()
      .optional()
      .describe("What parts the cells. If unset: a comma, semicolon, tab or |, as found"),
    quotes: z.boolean().default(true).describe("Whether a cell may stand in double quotes"),
    trim: z.boolean().default(true).describe("Drops spaces around a cell, but not those inside its quotes"),
  }),
);

export const writing = z.lazy(() =>
  writeTable().extend({
    encoding: outputEncoding(),
    delimiter: delimiter().default(",").describe("What parts the cells"),
    decimal: writtenDecimal(),
    lineEnd: lineEnd().default("crlf"),
    quoteAll: z.boolean().default(false).describe("Quotes every cell, and not only those that need it"),
    bom: z.boolean().default(false).describe("Starts UTF-8 with a byte-order mark, by which Excel knows it"),
    escapeFormulas: z.boolean().default(true).describe("Puts ' before text that a spreadsheet would run as a formula"),
  }),
);

export type Reading = z.output<typeof reading>;
export type Writing = z.output<typeof writing>;
