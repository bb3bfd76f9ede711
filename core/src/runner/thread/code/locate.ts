import { existsSync, readFileSync } from "node:fs";
import { describeError } from "@millrace/sdk/executor/describe-error";
import type { LoadError, Place } from "../../messages.ts";

/** A syntax error names its place at the end of its message; any other, in the first frame of a plugin's own code. */
export function locate(thrown: unknown, reached: Place): LoadError {
  const { message, stack = "" } = describeError(thrown);
  const [first = "", place = "", more] = message.split("\n").flatMap((line) => line.trim() || []);
  const at = first.startsWith("ParseError: ") && more === undefined ? /^(.+):(\d{1,9}):\d+$/.exec(place) : null;
  if (at) return { message: first, file: at[1] as string, line: Number(at[2]) };
  const inFrame = stack.split(`${reached.file}:`)[1];
  const line = inFrame === undefined ? Number.NaN : Number.parseInt(inFrame, 10);
  const cause = message.replace(/\nRequire stack:[\s\S]*/, "");
  return { message: cause + mendOf(cause), file: reached.file, line: line || reached.line };
}

/** For the mistakes of a first plugin. */
function mendOf(cause: string): string {
  const missing = /^Cannot find module '((?:@[\w.-]+\/)?\w[\w.-]*)[^']*'$/.exec(cause)?.[1];
  if (missing === "millrace" || /\b_millrace\.\w/.test(cause)) return '. A plugin imports from "@millrace/sdk".';
  if (missing === "zod") return '. Import z from "@millrace/sdk".';
  return missing ? `. Run \`npm install ${missing}\` in the project.` : "";
}

/** The first line that has one of the texts, tried in their order. */
export function lineOf(file: string, ...texts: string[]): number {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return texts.map((text) => lines.findIndex((line) => line.includes(text)) + 1).find((line) => line > 0) ?? 1;
}
