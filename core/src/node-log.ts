import { fstatSync } from "node:fs";
import { type Logger, pino } from "pino";
import { escapeCharacter } from "./escape-character.ts";
import { type LogFile, lineWriter } from "./log-file.ts";

/** What JSON leaves as it is, though a terminal acts on it or some readers take it for a line's end. */
const UNESCAPED = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

const plain = (text: string): string => text.replace(/\p{Cc}/gu, escapeCharacter).replace(UNESCAPED, escapeCharacter);

/** A line of the log as a person reads it: `08:00:01Z error it went wrong  file=a.ts`. */
export function forPeople(line: string): string {
  const { time, level, msg = "", node: _node, ...fields } = JSON.parse(line);
  const pairs = Object.entries(fields).map(
    ([name, value]) => `${name}=${JSON.stringify(value).replace(/^"(\S+)"$/, "$1")}`,
  );
  return `${plain(`${time.slice(11, 19)}Z ${level.padEnd(5)} ${msg}  ${pairs.join(" ")}`).trimEnd()}\n`;
}

/** JSON lines in the file, and on stdout unless that is a terminal. A line that cannot be written, as on a full disk, is dropped. */
export function createLog(node: string, level: string, file: LogFile): Logger {
  // A file is not written through `process.stdout`, which on Deno writes nothing more after one failure.
  const output = fstatSync(1).isFile() ? lineWriter(() => 1) : (text: string) => process.stdout.write(text);
  const write = (given: string): void => {
    const line = given.replace(UNESCAPED, escapeCharacter);
    output(process.stdout.isTTY ? forPeople(line) : line);
    file.write(line);
  };
  return pino(
    { level, base: { node }, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    { write },
  );
}
