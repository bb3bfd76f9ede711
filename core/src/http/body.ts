import { checkNesting, parseJson } from "@millrace/sdk/json";
import type { Context } from "hono";
import { Refusal } from "../kernel/refusal.ts";

export const MAX_BODY_BYTES = 10 * 2 ** 20;

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The request's JSON, or undefined if it has no body. */
export async function readJson(c: Context): Promise<unknown> {
  const declared = c.req.header("content-length");
  if (Number(declared) > MAX_BODY_BYTES) throw tooLarge();
  try {
    const text = utf8.decode(declared === undefined ? await readChunks(c.req.raw) : await c.req.arrayBuffer());
    checkNesting(text);
    return text === "" ? undefined : parseJson(text);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal("unreadable", `the body cannot be read as JSON in UTF-8: ${(error as Error).message}`);
  }
}

async function readChunks({ body }: Request): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  // Cancelling the stream would close the connection before the refusal is sent.
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function tooLarge(): Refusal {
  return new Refusal(
    "too-large",
    `the body is larger than 10 MB (${MAX_BODY_BYTES} bytes). Split it, or pass a reference to the data.`,
  );
}
