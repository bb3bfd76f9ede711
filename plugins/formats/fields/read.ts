import { quoted, RecordFault } from "../record.ts";
import { readDate } from "./date.ts";
import { plainDigits, readNumber } from "./number.ts";
import type { ReadField } from "./options.ts";

/** A cell as its field's type. Only a workbook has cells that are not text. */
export function readValue(cell: unknown, field: ReadField): unknown {
  if (field.type === undefined) return cell;
  const text = typeof cell === "string" ? cell : plainDigits(cell);
  if (field.type === "text") return text;
  const trimmed = text.trim();
  if (trimmed === "") return null;
  return naming(field, trimmed, () => {
    if (field.type !== "number") return readDate(trimmed, field);
    return readNumber(trimmed, typeof cell === "string" ? field : { ...field, decimal: "." });
  });
}

/** Puts the field and its value before the message of a fault. */
export function naming<Result>({ name }: { name: string }, text: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof RecordFault) error.message = `field ${quoted(name)}: ${quoted(text)} ${error.message}`;
    throw error;
  }
}
