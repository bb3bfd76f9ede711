const count = new Intl.NumberFormat();
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const instant = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long", hourCycle: "h23" });
const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

const UNITS = [
  ["year", 31_536_000_000],
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
  ["second", 1000],
] as const;

export const formatCount = (value: number): string => count.format(value);
export const formatClock = (at: string): string => clock.format(new Date(at));
export const formatInstant = (at: string): string => instant.format(new Date(at));

/** `5m ago`, or `in 2h`. */
export function formatRelative(at: string, now: number): string {
  const ahead = Date.parse(at) - now;
  const unit = UNITS.find(([, size]) => Math.abs(ahead) >= size);
  return unit ? relative.format(Math.trunc(ahead / unit[1]), unit[0]) : "now";
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.max(0, milliseconds)} ms`;
  if (milliseconds < 60_000) return `${(Math.floor(milliseconds / 100) / 10).toFixed(1)} s`;
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 60) return `${minutes} min ${Math.floor(milliseconds / 1000) % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
