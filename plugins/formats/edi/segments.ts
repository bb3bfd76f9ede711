import { DataError } from "@millrace/sdk";
import { MAX_ROW, tooLong } from "../limits.ts";
import { quoted } from "../record.ts";
import { lineBreaks } from "../text/lines.ts";

export interface Delimiters {
  segment: string;
  element: string;
  component: string;
  repetition?: string;
  release?: string;
  decimal?: string;
}

/** `e2` is the second element, or its first component; `e2_3` is its third component, and `e2r2` its repetition. */
export type Elements = Record<string, string>;

export interface Segment {
  tag: string;
  elements: Elements;
  line: number;
  text: string;
}

/** How a standard tells the delimiters of an interchange. */
export interface Syntax {
  name: string;
  /** What an input must start with, for a message. */
  start: string;
  /**
   * Looks at the start of a segment, with enough after it. If an interchange starts there, it returns its delimiters,
   * and how many characters serve only to tell them.
   */
  opening(
    text: string,
    told: Delimiters | undefined,
    first: boolean,
  ): { delimiters: Delimiters; skip: number } | undefined;
  /** The segment whose elements hold the delimiters themselves, and so are not split further. */
  unsplit?: string;
}

const LOOKAHEAD = 256;
const MAX_ELEMENTS = 10_000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: old programs pad a file with NUL, or end it with Ctrl-Z
const BLANKS = /[\s\0\x1a]*/y;

export class Segments {
  readonly #syntax: Syntax;
  #delimiters: Delimiters | undefined;
  /** Whether the delimiters were just told, for the interchange that starts next. */
  #told = false;
  #rest = "";
  line = 1;

  constructor(syntax: Syntax) {
    this.#syntax = syntax;
  }

  *take(more: string, last: boolean): Generator<Segment> {
    const text = this.#rest + more;
    let at = 0;
    const advance = (to: number): void => {
      // A carriage return that a line feed follows is counted with that.
      this.line += lineBreaks(text.slice(at, to)) - Number(to > at && text[to - 1] === "\r" && text[to] === "\n");
      at = to;
    };
    for (;;) {
      BLANKS.lastIndex = at;
      const start = at + (BLANKS.exec(text) as RegExpExecArray)[0].length;
      if (start === text.length || (!last && text.length - start < LOOKAHEAD)) break;
      advance(start);
      const told = this.#told ? this.#delimiters : undefined;
      const opening = this.#syntax.opening(text.slice(at, at + LOOKAHEAD), told, !this.#delimiters);
      const delimiters = this.#use(opening?.delimiters, text.slice(at, at + 20));
      if (opening?.skip) {
        this.#told = true;
        advance(at + opening.skip);
        continue;
      }
      const end = endOf(text, at, delimiters);
      if (end < 0 && !last) break;
      if (end < 0 && !isLineBreak(delimiters.segment)) {
        throw this.#error(
          `the last segment does not end with ${quoted(delimiters.segment)}, so the input may be cut short`,
        );
      }
      const stop = end < 0 ? text.length : end;
      this.#told = false;
      yield this.#segment(text.slice(at, stop), delimiters);
      advance(isLineBreak(delimiters.segment) ? stop : stop + 1);
    }
    this.#rest = text.slice(at);
    this.#checkLength(this.#rest);
  }

  #use(found: Delimiters | undefined, start: string): Delimiters {
    const { name, start: expected } = this.#syntax;
    this.#delimiters = found ?? this.#delimiters;
    if (!this.#delimiters)
      throw this.#error(`the input is not ${name}: it starts with ${quoted(start)}, not ${expected}`);
    if (!found) return this.#delimiters;
    const marks = Object.values({ ...found, decimal: undefined }).filter(Boolean) as string[];
    if (new Set(marks).size < marks.length || /[a-z\d]/i.test(marks.join(""))) {
      throw this.#error(`the delimiters ${quoted(marks.join(""))} must differ, and be no letters or digits`);
    }
    return this.#delimiters;
  }

  #segment(written: string, delimiters: Delimiters): Segment {
    this.#checkLength(written);
    // Some senders wrap their lines at 80 characters, wherever that falls.
    const text = written.replace(/[\r\n]/g, "");
    const plain = this.#syntax.unsplit && text.startsWith(this.#syntax.unsplit + delimiters.element);
    const { e0: tag = "", ...elements } = this.#split(text, plain ? { element: delimiters.element } : delimiters);
    return { tag, elements, line: this.line, text: text + delimiters.segment.trim() };
  }

  #split(text: string, marks: Partial<Delimiters>): Elements {
    const elements: Elements = {};
    let [element, repetition, component, count, from, value] = [0, 1, 1, 0, 0, ""];
    for (let at = 0; at <= text.length; at++) {
      const character = text[at] ?? marks.element;
      if (character === marks.release) {
        value += text.slice(from, at);
        from = ++at;
      } else if (character === marks.element || character === marks.component || character === marks.repetition) {
        value += text.slice(from, at);
        if (value)
          elements[`e${element}${repetition > 1 ? `r${repetition}` : ""}${component > 1 ? `_${component}` : ""}`] =
            value;
        if (++count > MAX_ELEMENTS) throw this.#error(`a segment is past the limit of ${MAX_ELEMENTS} elements`);
        [from, value] = [at + 1, ""];
        if (character === marks.component) component++;
        else if (character === marks.repetition) [repetition, component] = [repetition + 1, 1];
        else [element, repetition, component] = [element + 1, 1, 1];
      }
    }
    return elements;
  }

  #checkLength(text: string): void {
    if (text.length > MAX_ROW) throw tooLong("a segment", MAX_ROW, this.line, "Check what ends the segments");
  }

  #error(message: string): DataError {
    return new DataError(message, { line: this.line });
  }
}

const isLineBreak = (character: string): boolean => character === "\n" || character === "\r";

function endOf(text: string, start: number, { segment, release }: Delimiters): number {
  let released = false;
  const byLine = isLineBreak(segment);
  for (let at = start; at < text.length; at++) {
    const character = text[at] as string;
    if (isLineBreak(character)) {
      if (byLine) return at;
    } else if (released) released = false;
    else if (character === segment) return at;
    else released = character === release;
  }
  return -1;
}
