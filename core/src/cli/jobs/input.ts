import { parseJson } from "@millrace/sdk/json";
import { readText, sourceOf } from "../read-text.ts";

/** A job's input, from JSON on the command line or in a file (`-` is stdin); `undefined` if neither is given. */
export async function readInput(json: string | undefined, file: string | undefined): Promise<unknown> {
  if (json !== undefined && file !== undefined) throw new Error("the input is given twice. Keep it or --input-file.");
  if (json !== undefined) {
    return parse(json, "the input", `Quote it for the shell, as in '{"id": 1}', or name a file with --input-file.`);
  }
  if (file === undefined) return undefined;
  const source = sourceOf(file);
  const text = await readText(file, "--input-file");
  if (text.trim() === "") throw new Error(`${source} is empty. It must hold the job's input as JSON.`);
  return parse(text, source, "It must hold one JSON value, with no comments or trailing commas.");
}

function parse(text: string, source: string, mend: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    const { message } = error as Error;
    if (!(error instanceof SyntaxError)) throw new Error(`${source} is past a limit: ${message}.`);
    const position = /at position (\d+)/.exec(message)?.[1];
    const line = position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw new Error(`${source} is not JSON${line} (${message.replace(/\s+/g, " ")}). ${mend}`);
  }
}
