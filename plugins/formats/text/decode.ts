// Node 20's own decoder reads windows-1252 as ISO-8859-1, so that € becomes a control character.
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { DataError, type FormatSource } from "@millrace/sdk";
import { quoted } from "../record.ts";

export interface Encoding {
  label: string;
  /** Who chose it, to follow the label in a message. */
  origin: string;
}

/** Finds what a format declares in its first bytes, which it gets as one character each. */
export type Declaration = (start: string) => Encoding | undefined;

const START = 1024;
/** Bounds a batch, however large the chunks are. */
const PIECE = 65_536;
const LINE_FEED = 10;

/** The input as text. Bytes that do not fit its encoding are a `DataError`. */
export async function* decode(
  bytes: AsyncIterable<Uint8Array>,
  { encoding }: { encoding?: string },
  { charset, decodedAs }: FormatSource,
  declaration?: Declaration,
): AsyncGenerator<string> {
  function choose(start: Buffer): Encoding {
    const marked = getBOMEncoding(start);
    if (marked) return { label: marked, origin: "which its byte-order mark declares" };
    if (encoding) return { label: encoding, origin: "which parse.encoding names" };
    if (charset) return { label: charset, origin: "which the sender's charset names" };
    return declaration?.(start.toString("latin1", 0, START)) ?? { label: "UTF-8", origin: "the default" };
  }

  function decoderFor(start: Buffer): Decoder {
    const chosen = choose(start);
    const decoder = new Decoder(chosen, start);
    decodedAs?.(chosen.label);
    return decoder;
  }

  let start: Buffer = Buffer.alloc(0);
  let decoder: Decoder | undefined;
  for await (const chunk of bytes) {
    let ready = chunk;
    if (!decoder) {
      ready = start = Buffer.concat([start, chunk]);
      if (start.length < (declaration ? START : 3)) continue;
      decoder = decoderFor(start);
    }
    for (let at = 0; at < ready.length; at += PIECE) yield decoder.take(ready.subarray(at, at + PIECE));
  }
  if (!decoder) {
    decoder = decoderFor(start);
    yield decoder.take(start);
  }
  yield decoder.end();
}

class Decoder {
  readonly #encoding: Encoding;
  readonly #decoder: InstanceType<typeof TextDecoder>;
  /** What the standard decoders let through, though the named encoding has no such character. */
  readonly #foreign: RegExp | undefined;
  readonly #wide: boolean;
  #line = 1;

  constructor(encoding: Encoding, start: Uint8Array) {
    const name = normalizeEncoding(encoding.label);
    if (!name || name === "replacement") {
      throw new DataError(`the encoding ${quoted(encoding.label)}, ${encoding.origin}, is unknown. Set parse.encoding`);
    }
    this.#encoding = encoding;
    this.#decoder = new TextDecoder(name, { fatal: true });
    this.#wide = name.startsWith("utf-16");
    if (/ascii/i.test(encoding.label)) this.#foreign = /\P{ASCII}/u;
    else if (!name.startsWith("utf-")) this.#foreign = /[\x80-\x9f]/;
    // UTF-16 passes for UTF-8 with a NUL beside each letter.
    if (!this.#wide && (start[0] === 0 || start[1] === 0)) throw this.#misfit("");
  }

  take(bytes: Uint8Array): string {
    // After a line feed no character is half read, so a fault in the rest can be found again and given its line.
    const cut = bytes.indexOf(LINE_FEED) + 1;
    return this.#decode(bytes.subarray(0, cut), true) + this.#decode(bytes.subarray(cut), true);
  }

  end(): string {
    return this.#decode(new Uint8Array(), false);
  }

  #decode(bytes: Uint8Array, stream: boolean): string {
    let text: string;
    try {
      text = this.#decoder.decode(bytes, { stream });
    } catch {
      const marred = new TextDecoder(this.#decoder.encoding).decode(bytes);
      throw this.#misfit(marred.slice(0, Math.max(0, marred.indexOf("\ufffd"))));
    }
    const foreign = this.#foreign?.exec(text);
    if (foreign) throw this.#misfit(text.slice(0, foreign.index));
    this.#line += lineFeeds(text);
    return text;
  }

  #misfit(before: string): DataError {
    const { label, origin } = this.#encoding;
    const example = this.#decoder.encoding === "utf-8" ? "windows-1252" : "utf-8";
    return new DataError(
      `the input has bytes that do not fit the encoding ${label}, ${origin}. Set parse.encoding to the one that it is in, such as ${example}`,
      { line: this.#wide ? undefined : this.#line + lineFeeds(before) },
    );
  }
}

function lineFeeds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
