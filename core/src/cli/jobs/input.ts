import { createReadStream } from "node:fs";
import { parseJson } from "@millrace/sdk/json";

/** A node refuses a larger body. */
const MAX_MEGABYTES = 10;

/** A job's input, from JSON on the command line or in a file (`-` is stdin); `undefined` if neither is given. */
export async function readInput(json: string | undefined, file: string | undefined): Promise<unknown> {
  if (json !== undefined && file !== undefined) throw new Error("the input is given twice. Keep it or --input-file.");
  if (json !== undefined) {
    return parse(json, "the input", `Quote it for the shell, as in '{"id": 1}', or name a file with --input-file.`);
  }
  if (file === undefined) return undefined;
  const source = file === "-" ? "standard input" : file;
  const text = decode(await readBytes(file, source), source);
  if (text.trim() === "") throw new Error(`${source} is empty. It must hold the job's input as JSON.`);
  return parse(text, source, "It must hold one JSON value, with no comments or trailing commas.");
}

async function readBytes(file: string, source: string): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_MEGABYTES * 2 ** 20) break;
    }
  } catch (error) {
    throw new Error(`${source} cannot be read (${(error as Error).message}). Check --input-file.`);
  }
  if (size <= MAX_MEGABYTES * 2 ** 20) return Buffer.concat(chunks);
  throw new Error(`${source} is larger than ${MAX_MEGABYTES} MB. Split it, or give the job the data's location.`);
}

function decode(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${source} is not UTF-8 text. Save it with the encoding UTF-8.`);
  }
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
