import { stringifyJson } from "@millrace/sdk/json";
import { escapeCharacter } from "../../escape-character.ts";

/** What a terminal would act on, or would reorder a line for, leaving aside the line feed. */
export const CONTROLS = /(?!\n)[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

const escapeControls = (text: string): string => text.replace(CONTROLS, escapeCharacter);

/** Text for a place that holds one line, such as a table's cell. */
export function oneLine(text: string): string {
  return escapeControls(text.replace(/\r?\n|\t/g, " "));
}

/** Sets the later lines of a user's text in, so that none passes for a line of ours. */
export function hanging(text: string, indent = 4): string {
  return text
    .trimEnd()
    .replaceAll("\t", "    ")
    .replace(/\r?\n/g, `\n${" ".repeat(indent)}`);
}

const guarded = new Set<NodeJS.WriteStream>();

function write(stream: NodeJS.WriteStream, text: string): void {
  if (!guarded.has(stream)) {
    guarded.add(stream);
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") throw error;
      // The reader, such as `head`, has all that it wants.
      if (stream === process.stdout) process.exit();
    });
  }
  stream.write(`${escapeControls(text)}\n`);
}

/** A command's result, on stdout. */
export function print(text: string): void {
  write(process.stdout, text);
}

export function printJson(value: unknown): void {
  print(stringifyJson(value, 2));
}

/** Progress, hints and errors, on stderr. */
export function note(text: string): void {
  write(process.stderr, text);
}
