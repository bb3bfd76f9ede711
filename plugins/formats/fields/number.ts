import { exactNumber, JsonLimitError, MAX_INTEGER_DIGITS } from "@millrace/sdk/json";
import { RecordFault } from "../record.ts";
import type { ReadField } from "./options.ts";

type Mark = "." | ",";

/** Most numbers: a point, if any, that cannot be one between thousands. */
const CLEAN = /^-?\d+(?:\.(?:\d\d?|\d{4,}))?$/;
const WHOLE = /^(?:\d*|[1-9]\d{0,2}([.,' ])(?:\d{3}\1)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3})$/;

/** A number as people write it. The message of a fault follows the value. */
export function readNumber(text: string, { decimal, scale }: Pick<ReadField, "decimal" | "scale">): unknown {
  if (!scale && decimal !== "," && text.length < 16 && CLEAN.test(text)) return Number(text) + 0;
  if (text.length > MAX_INTEGER_DIGITS) throw new RecordFault(`has more than ${MAX_INTEGER_DIGITS} digits`);
  const { sign, unsigned } = splitSign(plain(text));
  const [, digits, exponent = ""] = /^([\d.,' ]+)([eE][+-]?\d+)?$/.exec(unsigned) ?? [];
  const marks: Mark[] = decimal ? [decimal] : [".", ","];
  const readings = new Set(marks.flatMap((mark) => (digits && reading(digits, mark, exponent === "")) || []));
  const [only, other] = readings;
  if (only === undefined)
    throw new RecordFault(`is not a number${decimal ? ` with the decimal mark "${decimal}"` : ""}`);
  if (other !== undefined) throw new RecordFault(`may be ${only} or ${other}. Set decimal to "." or ","`);
  const implied = scale && !exponent && !only.includes(".") ? withPoint(only, scale) : only;
  try {
    return exactNumber(`${/[1-9]/.test(implied) ? sign : ""}${implied}${exponent}`);
  } catch (error) {
    throw error instanceof JsonLimitError ? new RecordFault("is too large a number") : error;
  }
}

/** Only the full-width forms are folded: all of NFKC would make 22 of 2². */
function plain(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[\u00a0\u2009\u202f]/g, " ")
    .replace(/[\u2212\u2013]/g, "-")
    .replaceAll("’", "'");
}

function splitSign(text: string): { sign: string; unsigned: string } {
  const negative = /^(?:-(.*)|(.*)-|\((.*)\))$/.exec(text);
  if (!negative) return { sign: "", unsigned: text.replace(/^\+|\+$/, "").trim() };
  return { sign: "-", unsigned: ((negative[1] ?? negative[2] ?? negative[3]) as string).trim() };
}

/** The digits in JSON's spelling, if they make sense with this decimal mark. */
function reading(digits: string, mark: Mark, mayGroup: boolean): string | undefined {
  const [whole = "", fraction = "", ...more] = digits.split(mark);
  if (more.length > 0 || !/^\d*$/.test(fraction) || !(mayGroup ? WHOLE : /^\d*$/).test(whole)) return undefined;
  if (whole + fraction === "") return undefined;
  const integer = whole.replace(/\D/g, "").replace(/^0+/, "") || "0";
  return fraction ? `${integer}.${fraction}` : integer;
}

function withPoint(integer: string, scale: number): string {
  const padded = integer.padStart(scale + 1, "0");
  return `${padded.slice(0, -scale)}.${padded.slice(-scale)}`;
}

/** The digits of a number with no exponent, which few partners' programs read. */
export function plainDigits(number: unknown): string {
  const text = String(number);
  const [, sign, whole = "", fraction = "", exponent] = /^(-?)(\d+)(?:\.(\d+))?[eE]([+-]?\d{1,3})$/.exec(text) ?? [];
  if (exponent === undefined) return text;
  const places = fraction.length - Number(exponent);
  const integer = (whole + fraction + "0".repeat(Math.max(0, -places))).replace(/^0+(?=\d)/, "");
  return sign + (places > 0 ? withPoint(integer, places) : integer);
}
