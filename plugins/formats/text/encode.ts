import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { quoted, RecordFault } from "../record.ts";

export interface Encoder {
  encode(text: string): Uint8Array;
  fits(text: string): boolean;
  /** Returns the text, or throws a `RecordFault` if the encoding cannot hold it. */
  check(text: string): string;
}

export function encoderFor(encoding: string, setting = "format.encoding"): Encoder {
  const narrow = encoding === "utf-8" || encoding === "us-ascii" ? undefined : createSinglebyteEncoder(encoding);
  const foreign = encoding === "us-ascii" ? /\P{ASCII}/u : /\p{Surrogate}/u;

  function fits(text: string): boolean {
    try {
      narrow?.(text);
      return !foreign.test(text);
    } catch {
      return false;
    }
  }

  return {
    encode: narrow ?? ((text) => Buffer.from(text)),
    fits,
    check(text) {
      if (fits(text)) return text;
      const character = quoted([...new Set(text)].find((one) => !fits(one)) as string);
      const mend = encoding === "utf-8" ? "It is half of a character" : `Change ${setting}, or replace it in the map`;
      throw new RecordFault(`${character} cannot be written in ${encoding}. ${mend}`);
    },
  };
}
