import { inspect } from "node:util";
import type { JobLog } from "../index.ts";
import { checkNesting, stringifyJson } from "../json.ts";
import { describeError, shorten } from "./describe-error.ts";
import type { JobLink, LogLevel } from "./protocol.ts";
import { redactFields } from "./secrets.ts";

/** Characters in a line's message and in its fields; lines and characters in an attempt. */
export const LOG_LIMITS = { message: 16_000, fields: 16_000, lines: 10_000, total: 10_000_000 };

/** The part of those limits that a rolling log gets back each millisecond: 100 lines a second. */
const REGAINED = 1 / 100_000;
/** Once it has been full, it rests for this many milliseconds, so that its notes are few. */
const REST = 1000;

export function createJobLog(id: number, attempt: number, link: JobLink, rolling = false): JobLog {
  let lines = 0;
  let characters = 0;
  let full = false;
  let regainedAt = performance.now();

  function regain(): void {
    const passed = performance.now() - regainedAt;
    if (passed < REST) return;
    regainedAt += passed;
    lines = Math.max(0, lines - passed * REGAINED * LOG_LIMITS.lines);
    characters = Math.max(0, characters - passed * REGAINED * LOG_LIMITS.total);
    full = false;
  }

  const at = (level: LogLevel) => (message: string, fields?: Record<string, unknown>) => {
    if (rolling) regain();
    if (full) return;
    full = lines >= LOG_LIMITS.lines || characters >= LOG_LIMITS.total;
    if (full) {
      const note = rolling
        ? "Lines come too fast, and the rest of this second's are dropped."
        : `The log is full after ${lines} lines; the rest of this attempt's is dropped.`;
      link.say(["log", id, attempt, Date.now(), "warn", note, null]);
      return;
    }
    const text = shorten(typeof message === "string" ? message : inspect(message), LOG_LIMITS.message);
    const json = fields === undefined ? null : fieldsAsJson(fields);
    lines++;
    characters += text.length + (json?.length ?? 0);
    link.say(["log", id, attempt, Date.now(), level, text, json]);
  };
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}

/** Logging never fails a job: fields that JSON cannot hold, or too many, are kept as text. */
function fieldsAsJson(fields: Record<string, unknown>): string {
  let text: string;
  try {
    const entries = Object.entries(fields instanceof Error ? { error: fields } : fields);
    text = stringifyJson(
      Object.fromEntries(entries.map(([key, value]) => [key, value instanceof Error ? describeError(value) : value])),
    );
    checkNesting(text);
    text = redactFields(text);
    if (text.length <= LOG_LIMITS.fields) return text;
  } catch {
    text = inspect(fields);
  }
  return JSON.stringify({ text: shorten(text, LOG_LIMITS.fields) });
}
