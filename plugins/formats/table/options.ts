import { z } from "@millrace/sdk";
import { readField, spelling, writeField } from "../fields/options.ts";

const recordType = () =>
  z.strictObject({
    code: z.string().min(1).describe("What marks a row of this type"),
    role: z
      .enum(["header", "line", "trailer", "fileHeader", "fileTrailer", "skip"])
      .describe("A header starts a record, lines go in a list of it, and a trailer ends it"),
    name: z.string().min(1).optional().describe("Its field in the record. If unset: lines, trailer or fileHeader"),
    under: z.string().optional().describe("For a line: the code of the line that it belongs to"),
    required: z.boolean().optional().describe("For a line or a trailer: a record that has none is faulty"),
  });

export type RecordType<Column> = z.output<ReturnType<typeof recordType>> & { columns: Column[] };

function faultOf(types: z.output<ReturnType<typeof recordType>>[]): string | undefined {
  if (!types.some(({ role }) => role === "header")) return "needs a type with the role header";
  for (const [index, { code, role, under }] of types.entries()) {
    const earlier = types.slice(0, index);
    if (earlier.some((type) => type.code === code)) return `has the code "${code}" twice`;
    if (
      under !== undefined &&
      (role !== "line" || !earlier.some((type) => type.code === under && type.role === role))
    ) {
      return `has "${code}" under "${under}". Both must be lines, and "${under}" must be listed first`;
    }
  }
  return undefined;
}

export function mixedRows<Column extends z.ZodType>(column: Column) {
  const columns = z.array(column).default([]).describe("The row's columns in order, without the code");
  return {
    recordTypes: z
      .array(recordType().extend({ columns }))
      .max(100)
      .superRefine((types, context) => {
        const message = faultOf(types);
        if (message) context.addIssue({ code: "custom", message });
      })
      .optional()
      .describe("For mixed rows, such as an order's header, lines and trailer, with no row of column names"),
    codeAt: z.int().min(1).max(16_384).default(1).describe("With recordTypes: where in a row its code is, from 1"),
  };
}

/** A column may be given by its name alone. */
function nameOr<Column extends z.ZodType<{ name: string }>>(column: Column) {
  return z
    .union([z.string().min(1), column], {
      // A union's own message is only "Invalid input".
      error: ({ errors }) => errors?.[1]?.map(({ path, message }) => [...path, message].join(": ")).join("; "),
    })
    .transform((given) => (typeof given === "string" ? { name: given } : given) as z.output<Column>);
}

const readColumn = () =>
  nameOr(readField().extend({ optional: z.boolean().optional().describe("The input may lack this column") }));

export const readTable = () =>
  z.strictObject({
    header: z.boolean().default(true).describe("Whether a row names the columns"),
    headerRow: z.int().min(1).optional().describe("The line on which the table starts. If unset, it is found"),
    columns: z
      .array(readColumn())
      .optional()
      .describe("Columns that the header must have, with their types. With no header: all columns, in order"),
    totalsRow: z
      .enum(["refuse", "skip", "keep"])
      .default("refuse")
      .describe('What to do with a last row that starts with "Total" and has gaps or numbers'),
    ...spelling(),
    ...mixedRows(readColumn()),
  });

export const each = () =>
  z.string().optional().describe("A list in the record: each item is a row, with the other fields");

const writeColumn = () => nameOr(writeField());

export const writeTable = () =>
  z.strictObject({
    header: z.boolean().default(true).describe("Whether to write a row of column names"),
    columns: z.array(writeColumn()).optional().describe("What to write, in order. If unset: the first records' fields"),
    each: each(),
    ...mixedRows(writeColumn()),
  });

export type ReadColumn = z.output<ReturnType<typeof readColumn>>;
export type ReadTable = z.output<ReturnType<typeof readTable>>;
export type WriteTable = z.output<ReturnType<typeof writeTable>>;
