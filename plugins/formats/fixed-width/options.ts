import { z } from "@millrace/sdk";
import { readField, spelling, writeField, writtenDecimal } from "../fields/options.ts";
import { each, mixedRows } from "../table/options.ts";
import { character, inputEncoding, outputEncoding } from "../text/options.ts";

const size = () => z.int().min(1).max(1_000_000);

const place = () => ({
  name: z.string().min(1).optional().describe("The field's name. A column without one is filler"),
  width: size().describe("In characters"),
  start: size().optional().describe("Its first position, from 1. If unset, it follows the column before"),
  align: z.enum(["left", "right"]).optional().describe("If unset, numbers are on the right and all else on the left"),
});

const readColumn = () => readField().extend(place());
const writeColumn = () =>
  writeField().extend({
    ...place(),
    pad: character().default(" ").describe("What fills the column, such as 0"),
  });

const hasLayout = ({ columns, recordTypes }: { columns?: unknown; recordTypes?: unknown }): boolean =>
  Boolean(columns) !== Boolean(recordTypes);
const NEEDS_LAYOUT = "needs either columns or recordTypes";

export const reading = z.lazy(() =>
  z
    .strictObject({
      encoding: inputEncoding(),
      columns: z.array(readColumn()).min(1).optional().describe("The columns of a line, in order"),
      skipLines: z.int().min(0).default(0).describe("Lines at the start to pass over, such as a title"),
      lineLength: size().optional().describe("For an input with no line ends: the characters in each line"),
      ...spelling(),
      ...mixedRows(readColumn()),
    })
    .refine(hasLayout, NEEDS_LAYOUT),
);

export const writing = z.lazy(() =>
  z
    .strictObject({
      encoding: outputEncoding(),
      columns: z.array(writeColumn()).min(1).optional().describe("The columns of a line, in order"),
      each: each(),
      decimal: writtenDecimal(),
      lineEnd: z.enum(["lf", "crlf", "none"]).default("lf").describe("What ends a line"),
      ...mixedRows(writeColumn()),
    })
    .refine(hasLayout, NEEDS_LAYOUT),
);

export type ReadColumn = z.output<ReturnType<typeof readColumn>>;
export type WriteColumn = z.output<ReturnType<typeof writeColumn>>;
export type Reading = z.output<typeof reading>;
export type Writing = z.output<typeof writing>;
