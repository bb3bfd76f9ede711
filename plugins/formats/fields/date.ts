import { RecordFault } from "../record.ts";
import type { ReadField } from "./options.ts";

type Order = NonNullable<ReadField["dateOrder"]>;

/** Most dates: ISO 8601, on a day that every month has. */
const CLEAN = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])$/;
const TIME = /(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)? ?([ap]m)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/i;
const COMPACT_TIME = /(?<=^\d{8})T?(\d\d)(\d\d)(\d\d)?()()(Z)?$/;
const LANGUAGES = ["en", "de", "fr", "es", "it", "nl", "pt"];

/** A date as people write it, in ISO 8601. The message of a fault follows the value. */
export function readDate(text: string, { type, dateOrder }: Pick<ReadField, "type" | "dateOrder">): string {
  if (type === "date" && CLEAN.test(text)) return text;
  if (text.length > 60) throw new RecordFault("is not a date");
  const spaced = text.replace(/\s/g, " ");
  const clock = TIME.exec(spaced) ?? COMPACT_TIME.exec(spaced);
  const day = readDay(spaced.slice(0, clock?.index), dateOrder);
  const time = clock ? readTime(clock) : "00:00:00";
  if (type === "datetime") return `${day}T${time}`;
  if (!/^00:00:00(?!\.\d*[1-9])/.test(time)) throw new RecordFault("has a time of day. Set its type to datetime");
  return day;
}

function readDay(text: string, order: Order | undefined): string {
  if (/^\d{5}(\.\d+)?$/.test(text)) {
    throw new RecordFault("is not a date. If it is a spreadsheet's day number, format the cell as a date");
  }
  const parts = split(text, order);
  if (parts.length !== 3) throw new RecordFault("is not a date");
  const readings = new Set(possibleOrders(text, parts, order).flatMap((one) => dayOf(parts, one) ?? []));
  const [only, other] = readings;
  if (only === undefined) throw new RecordFault(`is not a date${order ? ` in the order ${order}` : ""}`);
  if (other !== undefined) throw new RecordFault(`may be ${only} or ${other}. Set dateOrder to dmy, mdy or ymd`);
  return only;
}

function split(text: string, order: Order | undefined): string[] {
  if (!/^(\d{6}|\d{8})$/.test(text)) return text.replace(/(?<=\d)(st|nd|rd|th)\b|\.$/gi, "").split(/[-/., ]+/);
  const yearFirst = (order ?? "ymd") === "ymd";
  return (yearFirst ? /^(\d+)(\d\d)(\d\d)$/ : /^(\d\d)(\d\d)(\d+)$/).exec(text)?.slice(1) ?? [];
}

function possibleOrders(text: string, [first = "", second = "", third = ""]: string[], order?: Order): Order[] {
  if (/^\d{4}$/.test(first)) return ["ymd"];
  if (/\D/.test(first)) return ["mdy"];
  if (third.length !== 4 && !order) {
    throw new RecordFault("has no year of four digits. Set dateOrder to dmy, mdy or ymd");
  }
  if (/\D/.test(second)) return [order === "ymd" ? order : "dmy"];
  if (order) return [order];
  // Nobody who writes dates with points puts the month first.
  return text.includes(".") ? ["dmy"] : ["dmy", "mdy"];
}

function dayOf(parts: string[], order: Order): string | undefined {
  const [year = "", month = "", day = ""] = [..."ymd"].map((letter) => parts[order.indexOf(letter)]);
  if (!/^(\d\d){1,2}$/.test(year) || !/^\d\d?$/.test(day)) return undefined;
  const century = year.length === 4 ? "" : Number(year) < 70 ? "20" : "19";
  const iso = `${century}${year}-${two(/^\d\d?$/.test(month) ? month : monthNamed(month))}-${two(day)}`;
  const date = new Date(`${iso}T00:00:00Z`);
  return date.getUTCDate() === Number(day) ? iso : undefined;
}

const folded = (name: string): string => name.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
let months: { name: string; number: number }[] | undefined;

/** The month whose name starts so, or 0 if there is not exactly one. */
function monthNamed(start: string): number {
  months ??= LANGUAGES.flatMap((language) => {
    const names = new Intl.DateTimeFormat(language, { month: "long", timeZone: "UTC" });
    return Array.from({ length: 12 }, (_, at) => ({ name: folded(names.format(Date.UTC(2000, at))), number: at + 1 }));
  }).concat({ name: "mrz", number: 3 }, { name: "mrt", number: 3 });
  const sought = folded(start);
  const [only = 0, other] = new Set(months.filter(({ name }) => name.startsWith(sought)).map(({ number }) => number));
  return sought.length >= 3 && other === undefined ? only : 0;
}

function readTime([, hour, minute, second = "00", fraction = "", half, zone = ""]: RegExpExecArray): string {
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59) {
    throw new RecordFault("has a time of day that does not exist");
  }
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const offset = /\d/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}` : zone && "Z";
  return `${two(hours)}:${minute}:${second}${fraction.replace(",", ".")}${offset}`;
}

const two = (number: number | string): string => String(number).padStart(2, "0");
