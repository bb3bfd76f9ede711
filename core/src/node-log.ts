import { fstatSync, writeSync } from "node:fs";
import { type Logger, pino } from "pino";

/** What JSON leaves as it is, though a terminal acts on it or some readers take it for a line's end. */
const UNESCAPED = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** JSON lines on stdout. A line that cannot be written, as on a full disk, is dropped. */
export function createLog(node: string, level: string): Logger {
  // Their reader has gone, or their disk is full, and there is nowhere else to say so.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const output = fstatSync(1).isFile() ? fileOutput() : (text: string) => process.stdout.write(text);
  const write = (line: string): void => void output(line.replace(UNESCAPED, escaped));
  return pino(
    { level, base: { node }, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    { write },
  );
}

/** Not through `process.stdout`, which on Deno writes nothing more after one failure. */
function fileOutput(): (line: string) => void {
  let midLine = false;
  return (line) => {
    const bytes = Buffer.from(midLine ? `\n${line}` : line);
    try {
      midLine = writeSync(1, bytes) < bytes.length;
    } catch {
      // Nothing was written, and the next line tries again.
    }
  };
}
