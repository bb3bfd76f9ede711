import { perLocale } from "./language.ts";

const numbers = (options: Intl.NumberFormatOptions): ((value: number) => string) => {
  const format = perLocale((locale) => new Intl.NumberFormat(locale, options));
  return (value) => format().format(value);
};

export const formatCount = numbers({});
/** `12K`, where room is short. */
export const formatBrief = numbers({ notation: "compact", maximumSignificantDigits: 3 });

const tenths = numbers({ maximumFractionDigits: 1 });

/** 1 KB is 1,024 bytes, as in the limits. */
export function formatSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
  return `${tenths(bytes / 1024 ** power)} ${["B", "KB", "MB", "GB"][power]}`;
}

type When = string | number;

/** Makes the function that writes an instant this way, in the viewer's zone unless it is given another. */
export function dateFormat(options: Intl.DateTimeFormatOptions): (at: When, timeZone?: string) => string {
  const byZone = perLocale((locale) => ({ locale, formats: new Map<string | undefined, Intl.DateTimeFormat>() }));
  return (at, timeZone) => {
    const { locale, formats } = byZone();
    const format = formats.get(timeZone) ?? new Intl.DateTimeFormat(locale, { hourCycle: "h23", ...options, timeZone });
    formats.set(timeZone, format);
    return format.format(new Date(at));
  };
}

export const formatClock = dateFormat({ timeStyle: "medium" });
export const formatMinute = dateFormat({ timeStyle: "short" });
export const formatDate = dateFormat({ dateStyle: "medium" });
export const formatDateTime = dateFormat({ dateStyle: "medium", timeStyle: "medium" });
/** With its zone. */
export const formatInstant = dateFormat({ dateStyle: "medium", timeStyle: "long" });

const relative = perLocale((locale) => new Intl.RelativeTimeFormat(locale, { style: "narrow" }));
const present = perLocale((locale) => new Intl.RelativeTimeFormat(locale, { numeric: "auto" }).format(0, "second"));

/** Each with its size, and from how many it is used: `in 1d` would pass the day after tomorrow off as tomorrow. */
const UNITS = [
  ["year", 31_536_000_000, 1],
  ["day", 86_400_000, 2],
  ["hour", 3_600_000, 1],
  ["minute", 60_000, 1],
  ["second", 1000, 1],
] as const;

/** `5m ago`, or `in 2h`. */
export function formatRelative(at: string, now: number): string {
  const ahead = Date.parse(at) - now;
  const unit = UNITS.find(([, size, least]) => Math.abs(ahead) >= size * least);
  return unit ? relative().format(Math.trunc(ahead / unit[1]), unit[0]) : present();
}

/** The symbols of the units are the same in all our languages. */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.max(0, Math.floor(milliseconds))} ms`;
  if (milliseconds < 60_000) return `${formatCount(Math.floor(milliseconds / 100) / 10)} s`;
  const seconds = Math.floor(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const two = (large: string, small: number, unit: string): string => (small ? `${large} ${small} ${unit}` : large);
  if (minutes < 60) return two(`${minutes} min`, seconds % 60, "s");
  return hours < 48 ? two(`${hours} h`, minutes % 60, "min") : two(`${Math.floor(hours / 24)} d`, hours % 24, "h");
}
