import { createHash } from "node:crypto";
import { LONGEST_NAME_BYTES } from "../placeholders.ts";

/** Begins the names of files that are on their way in or out. No scan takes one. */
export const OWN_PREFIX = ".millrace-";

/** The same for the same key, so that a retry takes the place of what a crash left. */
export const temporaryName = (key: string, ending = "part"): string =>
  `${OWN_PREFIX}${createHash("sha256").update(key).digest("hex").slice(0, 32)}.${ending}`;

/** `orders.csv` as `orders.3fa9c2d1e07b.csv`. Made from the content's hash, it is found again without a search. */
export function suffixed(name: string, hash: string): string {
  const [, stem = "", extension = ""] = /^(.+?)(\.[^.]{1,20})?$/s.exec(name) ?? [];
  const ending = `.${hash.slice(0, 12)}${extension}`;
  const characters = [...stem];
  while (Buffer.byteLength(characters.join("") + ending) > LONGEST_NAME_BYTES) characters.pop();
  return characters.join("") + ending;
}
