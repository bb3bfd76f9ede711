import { isFields } from "@millrace/sdk/json";
import { quoted, RecordFault } from "../record.ts";
import { readDate } from "./date.ts";
import { plainDigits } from "./number.ts";
import type { WriteField } from "./options.ts";
import { naming } from "./read.ts";

/** A value on its way into a table. A number has a point as its mark. */
export interface Cell {
  text: string;
  type: WriteField["type"] | "boolean";
}

export const EMPTY: Cell = { text: "", type: undefined };

export function writeValue(value: unknown, field: WriteField): Cell {
  if (value === undefined || value === null || value === "") return EMPTY;
  if (Array.isArray(value) || isFields(value)) {
    throw new RecordFault(
      `field ${quoted(field.name)} is more than a cell can hold. Map it to text, or write a list's items as rows with format.each or format.recordTypes`,
    );
  }
  const text = typeof value === "string" ? value : plainDigits(value);
  const { decimals, scale, dateFormat } = field;
  const type = field.type ?? ((decimals ?? scale) !== undefined ? "number" : dateFormat ? "datetime" : undefined);
  switch (type) {
    case undefined:
      return { text, type: typeof value === "string" ? undefined : typeof value === "boolean" ? "boolean" : "number" };
    case "text":
      return { text, type };
    case "number":
      return { text: naming(field, text, () => numberText(text, field)), type };
    default: {
      const iso = naming(field, text, () => readDate(text, { type }));
      return dateFormat ? { text: dateText(iso, dateFormat), type: "text" } : { text: iso, type };
    }
  }
}

export function withMark({ text, type }: Cell, decimal: string | undefined): string {
  return type === "number" && decimal ? text.replace(".", decimal) : text;
}

function numberText(text: string, { decimals, scale }: WriteField): string {
  const [, sign, whole, fraction = ""] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  if (whole === undefined) throw new RecordFault("is not a number with a point as its decimal mark");
  const places = scale ?? decimals;
  if (places === undefined) return text;
  if (/[1-9]/.test(fraction.slice(places))) {
    throw new RecordFault(`has more than ${places} decimal places. Round it in the map`);
  }
  const filled = fraction.slice(0, places).padEnd(places, "0");
  if (scale !== undefined) return sign + (whole + filled).replace(/^0+(?=\d)/, "");
  return `${sign}${whole}${filled && "."}${filled}`;
}

const PLACES = { YYYY: 0, YY: 2, MM: 5, DD: 8, HH: 11, mm: 14, ss: 17 };

function dateText(iso: string, format: string): string {
  return format.replace(/YYYY|YY|MM|DD|HH|mm|ss/g, (part) => {
    const at = PLACES[part as keyof typeof PLACES];
    return iso.slice(at, at + part.length) || "00";
  });
}
