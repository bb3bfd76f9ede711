import { exactNumber } from "@millrace/sdk/json";
import { escapeText, UNWRITABLE } from "../xml/escape.ts";

export const MAX_ROWS = 1_048_576;
export const MAX_CELL = 32_767;

/** What a cell's number format makes of its number; a figure is the width that zeros fill it to. */
export type Style = "number" | "date" | "datetime" | "time" | number;

const DAY = 86_400_000;
const EPOCHS = { 1900: Date.UTC(1899, 11, 30), 1904: Date.UTC(1904, 0, 1) };
export type Epoch = keyof typeof EPOCHS;
/** The 1900 system counts a 29 February 1900, so the days before it are one off. */
const AFTER_FALSE_LEAP_DAY = 61;
const YEAR_10000 = Date.UTC(10_000, 0, 1);

export function styleOf(id: number, code: string | undefined): Style {
  if (code === undefined) {
    if (id === 22) return "datetime";
    if ((id >= 18 && id <= 21) || [32, 33, 45, 47].includes(id)) return "time";
    return (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "date" : "number";
  }
  const short = code.slice(0, 255);
  if (/^00+$/.test(short)) return short.length;
  // Elapsed time, as in [h]:mm, stays a number of days.
  if (/\[(h+|m+|s+)\]/i.test(short)) return "number";
  const letters = short.replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|general/gi, "");
  if (/[hs]/i.test(letters)) return /[dy]/i.test(letters) ? "datetime" : "time";
  return /[dmy]/i.test(letters) ? "date" : "number";
}

export function numberCell(stored: string, style: Style, epoch: Epoch): unknown {
  const number = Number(stored);
  if (!Number.isFinite(number)) return stored;
  if (typeof style === "number" && /^\d+$/.test(stored)) return stored.padStart(style, "0");
  if (typeof style === "string" && style !== "number") return dateCell(number, style, epoch) ?? number;
  // Excel stores a double with 17 digits, such as 0.10000000000000001. More are another program's, and are meant.
  return /^-?([1-9]\d{15,99}|(?=(0\.0*)?[1-9][\d.]{18,99}$)(0|[1-9]\d*)\.\d+)$/.test(stored)
    ? exactNumber(stored)
    : number;
}

function dateCell(days: number, style: Style, epoch: Epoch): string | undefined {
  const early = epoch === 1900 && days < AFTER_FALSE_LEAP_DAY;
  const instant = EPOCHS[epoch] + Math.round((early ? days + 1 : days) * DAY);
  if (days < 0 || instant >= YEAR_10000) return undefined;
  const iso = new Date(instant).toISOString().replace(/(\.000)?Z/, "");
  if (style === "time" && days < 1) return iso.slice(11);
  return style === "date" ? iso.replace("T00:00:00", "") : iso;
}

/** Nothing for what a workbook cannot hold as a date: one with a zone, or before March 1900. */
export function dayNumber(iso: string): number | undefined {
  const days = (Date.parse(iso.includes("T") ? `${iso}Z` : iso) - EPOCHS[1900]) / DAY;
  return days >= AFTER_FALSE_LEAP_DAY ? days : undefined;
}

/** A workbook spells a character that XML cannot hold as `_x000B_`. */
export function fromStored(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

export function toStored(text: string): string {
  const spelled = (one: string): string => `_x${one.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  return escapeText(text.replace(/_(?=x[\da-f]{4})/gi, spelled).replace(UNWRITABLE, spelled));
}

export function columnName(index: number): string {
  return (index >= 26 ? columnName(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
}

/** Of an address such as `AB12`, from 0. */
export function columnIndex(address: string): number {
  let number = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) number = number * 26 + (address.charCodeAt(at) & 31);
  return number - 1;
}
