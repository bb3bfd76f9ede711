import { inspect } from "node:util";
import type { JobLog } from "@millrace/sdk";
import { checkNesting, stringifyJson } from "@millrace/sdk/json";
import type { LogLevel } from "../messages.ts";
import { describeError, shorten } from "./describe-error.ts";
import type { Outlet } from "./outlet.ts";
import { redactFields } from "./secrets.ts";

/** Characters in a line's message and in its fields; lines and characters in an attempt. */
export const LOG_LIMITS = { message: 16_000, fields: 16_000, lines: 10_000, total: 10_000_000 };

export function createJobLog(id: number, attempt: number, outlet: Outlet): JobLog {
  let lines = 0;
  let characters = 0;
  let full = false;

  const at = (level: LogLevel) => (message: string, fields?: Record<string, unknown>) => {
    if (full) return;
    full = lines >= LOG_LIMITS.lines || characters >= LOG_LIMITS.total;
    if (full) {
      outlet.say([
        "log",
        id,
        attempt,
        Date.now(),
        "warn",
        `The log is full after ${lines} lines; the rest of this attempt's is dropped.`,
        null,
      ]);
      return;
    }
    const text = shorten(typeof message === "string" ? message : inspect(message), LOG_LIMITS.message);
    const json = fields === undefined ? null : fieldsAsJson(fields);
    lines++;
    characters += text.length + (json?.length ?? 0);
    outlet.say(["log", id, attempt, Date.now(), level, text, json]);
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
