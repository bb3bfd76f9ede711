import { asLiteral } from "../../../kernel/literal-pattern.ts";

/** A backup is indexed as parts of its text, each under the key `job id × PARTS + its number`. */

/** The service that does it. */
export const FULLTEXT = "fulltext";
export const PARTS = 2 ** 18;
export const PART_LENGTH = 16_384;
/** In UTF-16 units. Parts overlap by this much, so that whatever is sought lies whole in one. */
export const LONGEST_QUERY = 200;
const AROUND_A_HIT = 80;

/** Neither database keeps a NUL or half of a surrogate pair. */
export const searchable = (text: string): string => text.replace(/[\0\p{Cs}]/gu, "\uFFFD");

/** Always gives one part, so that an indexed backup is never without an entry. */
export async function* partsOf(texts: AsyncIterable<string> | Iterable<string>): AsyncGenerator<string> {
  let rest = "";
  for await (const text of texts) {
    rest += text;
    let at = 0;
    for (; rest.length - at > PART_LENGTH + LONGEST_QUERY; at += PART_LENGTH)
      yield searchable(rest.slice(at, at + PART_LENGTH + LONGEST_QUERY));
    rest = rest.slice(at);
  }
  yield searchable(rest);
}

export function snippetOf(text: string, query: string): { snippet: string; hit: { start: number; end: number } } {
  const found = new RegExp(asLiteral(query), "iu").exec(text);
  const [start, end] = found ? [found.index, found.index + found[0].length] : [0, 0];
  const from = Math.max(0, start - AROUND_A_HIT);
  return { snippet: searchable(text.slice(from, end + AROUND_A_HIT)), hit: { start: start - from, end: end - from } };
}
