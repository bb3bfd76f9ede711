import { fstatSync } from "node:fs";
import { type Logger, pino } from "pino";
import { type LogFile, lineWriter } from "./log-file.ts";

/** What JSON leaves as it is, though a terminal acts on it or some readers take it for a line's end. */
const UNESCAPED = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** JSON lines on stdout and in the file. A line that cannot be written, as on a full disk, is dropped. */
export function createLog(node: string, level: string, file: LogFile): Logger {
  // A file is not written through `process.stdout`, which on Deno writes nothing more after one failure.
  const output = fstatSync(1).isFile() ? lineWriter(() => 1) : (text: string) => process.stdout.write(text);
  const write = (given: string): void => {
    const line = given.replace(UNESCAPED, escaped);
    output(line);
    file.write(line);
  };
  return pino(
    { level, base: { node }, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    { write },
  );
}
