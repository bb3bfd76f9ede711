import type { IncomingMessage } from "node:http";
import type { HttpBindings } from "@hono/node-server";
import { checkNesting, JsonLimitError, parseJson } from "@millrace/sdk/json";
import type { Context } from "hono";
import { Refusal } from "../kernel/refusal.ts";

export const MAX_BODY_BYTES = 10 * 2 ** 20;

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The request's JSON, or undefined if it has no body. */
export async function readJson(c: Context): Promise<unknown> {
  const bytes = await readBytes((c.env as HttpBindings).incoming);
  let text = "";
  try {
    text = utf8.decode(bytes);
    checkNesting(text);
    return text === "" ? undefined : parseJson(text);
  } catch (error) {
    const { message } = error as Error;
    if (!(error instanceof JsonLimitError))
      throw new Refusal("unreadable", `the body cannot be read as JSON in UTF-8: ${withLine(message, text)}`);
    throw new Refusal("unreadable", `the body cannot be read: ${message}. Send that value as a string.`);
  }
}

/** Node 20 gives only an offset, which is little help in a file. */
function withLine(message: string, text: string): string {
  return message.replace(/at position (\d+)$/, (position, offset) => {
    const lines = text.slice(0, Number(offset)).split("\n");
    return `${position} (line ${lines.length} column ${(lines.at(-1) as string).length + 1})`;
  });
}

/** Refuses as soon as it knows. The rest is read and dropped, since many clients send it all before they listen. */
function readBytes(incoming: IncomingMessage): Promise<Uint8Array> {
  return new Promise((resolve, reject) => {
    let chunks: Buffer[] | undefined = [];
    let bytes = 0;
    const refuse = (): void => {
      chunks = undefined;
      const detail = `the body is larger than 10 MB (${MAX_BODY_BYTES} bytes). Split it, or pass a reference to the data.`;
      reject(new Refusal("too-large", detail));
    };
    if (Number(incoming.headers["content-length"]) > MAX_BODY_BYTES) refuse();
    incoming.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (chunks && bytes > MAX_BODY_BYTES) refuse();
      chunks?.push(chunk);
    });
    incoming.on("end", () => chunks && resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)));
    incoming.on("error", () => reject(new Refusal("unreadable", "the connection ended before the body did")));
  });
}
