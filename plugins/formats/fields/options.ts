import { z } from "@millrace/sdk";

const decimal = () => z.enum([".", ","]).optional();
const scale = () => z.int().min(0).max(30).optional();
const type = () => z.enum(["text", "number", "date", "datetime"]).optional();

/** For one column, or for all. */
export const spelling = () => ({
  decimal: decimal().describe("The decimal mark. If unset, either is taken and a number such as 1,234 is refused"),
  dateOrder: z
    .enum(["dmy", "mdy", "ymd"])
    .optional()
    .describe("The order of day, month and year. If unset, a date such as 01/02/2024 is refused"),
});

export const readField = () =>
  z.strictObject({
    name: z.string().min(1).describe("The field's name"),
    type: type().describe("What to read it as. A date becomes 2024-01-31, and an empty number or date null"),
    scale: scale().describe("Decimal places that a number with no mark implies: with 2, 1250 is 12.5"),
    ...spelling(),
  });

export const writtenDecimal = () => decimal().describe("The decimal mark of numbers. If unset, a point");

export const writeField = () =>
  z.strictObject({
    name: z.string().min(1).describe("The field's name; a.b is b inside a"),
    type: type().describe("What the value must be. Numbers have a decimal point, and dates are ISO 8601"),
    decimals: scale().describe("Decimal places to fill a number up to. One that has more is refused"),
    scale: scale().describe("Decimal places to imply, with no mark: with 2, 12.5 is 1250"),
    dateFormat: z.string().optional().describe("Of YYYY, YY, MM, DD, HH, mm and ss, such as DD.MM.YYYY"),
  });

export type ReadField = z.output<ReturnType<typeof readField>>;
export type WriteField = z.output<ReturnType<typeof writeField>>;
export type Spelling = Pick<ReadField, "decimal" | "dateOrder">;
