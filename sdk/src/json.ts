/** JSON as Millrace reads and writes it: integers past 2^53 are bigints, and keep every digit. */

export const MAX_NESTING = 200;
/** Turning digits into a bigint takes more than linear time. */
export const MAX_INTEGER_DIGITS = 1000;

/** Well-formed JSON that is past one of the limits above. */
export class JsonLimitError extends RangeError {}

/** Each of these costs far more time and memory to read than its bytes suggest. */
export const MAX_BREADTH = { values: 2_000_000, "different keys": 100_000, "numbers past 2^53": 100_000 };

export class JsonBreadthError extends JsonLimitError {}

// Every number that a double would round to another integer, or to Infinity, matches this. V8 searches six times as fast
// for what is written out as for what is counted.
const RISKY_NUMBER = new RegExp(String.raw`${"\\d".repeat(16)}|\d[eE]\+?\d\d\d`);
// And every number of which a double would lose a digit matches this.
const LONG_NUMBER = new RegExp(String.raw`\d${"[\\d.]".repeat(15)}|\d[eE][+-]?\d\d\d`);
const NUMBER = /-?\d+(\.\d+)?([eE][+-]?\d+)?/y;

/** A decimal with more digits than a double holds. Records have them; `stringifyJson` writes one as a number. */
export class LongDecimal {
  readonly digits: string;

  constructor(digits: string) {
    if (!/^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/.test(digits)) throw new TypeError(`${digits} is not a JSON number`);
    this.digits = digits;
  }

  toString(): string {
    return this.digits;
  }

  toJSON(): string {
    return this.digits;
  }
}

export type Fields = Record<string, unknown>;

/** Whether a value is what JSON calls an object: neither a list, nor null, nor a number with many digits. */
export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof LongDecimal);
}

/** A field by a name that came as data, so that "constructor" finds nothing inherited. */
export function ownField<Value>(fields: Record<string, Value> | undefined, name: string): Value | undefined {
  return fields && Object.hasOwn(fields, name) ? fields[name] : undefined;
}

/**
 * The value that keeps every digit of a number in JSON's spelling.
 *
 * @example
 * exactNumber("12.50"); // 12.5
 * exactNumber("8202522731445525542"); // 8202522731445525542n
 * exactNumber("0.12345678901234567890123"); // a LongDecimal
 */
export function exactNumber(digits: string): number | bigint | LongDecimal {
  const double = Number(digits);
  if (!LONG_NUMBER.test(digits)) return double;
  if (!/[.eE]/.test(digits)) return Number.isSafeInteger(double) ? double : BigInt(checkDigits(digits));
  if (!Number.isFinite(double)) throw new JsonLimitError("a number is too large for a double");
  return significant(digits) === significant(String(double)) ? double : new LongDecimal(digits);
}

function significant(digits: string): string | undefined {
  return /[1-9](?:\d*[1-9])?/.exec(digits.replace(/\.|[eE].*/g, ""))?.[0];
}

/** Text that no value holds. Browsers have no `randomUUID` on a page that is served without TLS. */
const newMark = (): string => `${crypto.getRandomValues(new Uint32Array(4)).join("-")}:`;

/**
 * Like `JSON.parse`, but for bigints, and for numbers too large to keep.
 *
 * @example
 * parseJson('{"id": 8202522731445525542}'); // { id: 8202522731445525542n }
 */
export function parseJson(text: string): unknown {
  const rounded: unknown = JSON.parse(text);
  return RISKY_NUMBER.test(text) ? reparse(text, rounded, isLargeInteger) : rounded;
}

/** Like `parseJson`, but long decimals keep their digits too, each as a `LongDecimal`. For records. */
export function parseExactJson(text: string): unknown {
  const rounded: unknown = JSON.parse(text);
  return LONG_NUMBER.test(text) ? reparse(text, rounded, (digits) => typeof exactNumber(digits) !== "number") : rounded;
}

function reparse(text: string, rounded: unknown, needsDigits: (digits: string) => boolean): unknown {
  const mark = newMark();
  let marked = "";
  let copied = 0;
  for (const { at, digits } of numbers(text)) {
    if (!needsDigits(digits)) continue;
    marked += `${text.slice(copied, at)}"${mark}${digits}"`;
    copied = at + digits.length;
  }
  if (copied === 0) return rounded;
  return withDigits(JSON.parse(marked + text.slice(copied)), mark);
}

/** A reviver would do the same, several times as slowly. */
function withDigits(value: unknown, mark: string): unknown {
  if (typeof value === "string") return value.startsWith(mark) ? exactNumber(value.slice(mark.length)) : value;
  if (typeof value !== "object" || value === null) return value;
  const items = value as Record<string | number, unknown>;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) items[key] = withDigits(items[key], mark);
  return value;
}

/**
 * Like `JSON.stringify`, but a bigint or a `LongDecimal` is written as its digits, and `undefined` as `null`. It refuses an
 * integer that `parseJson` would refuse.
 *
 * @example
 * stringifyJson({ id: 8202522731445525542n }); // '{"id":8202522731445525542}'
 */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    const text = JSON.stringify(value, null, indent) ?? "null";
    if (!LONG_NUMBER.test(text) || !needsMarks(value)) return text;
  } catch (error) {
    // A bigint. Any other TypeError, such as that of a cycle, is thrown again below.
    if (!(error instanceof TypeError)) throw error;
  }
  const mark = newMark();
  function replace(this: Record<string, unknown>, key: string, item: unknown): unknown {
    if (typeof item === "string" && this[key] instanceof LongDecimal) return `${mark}${item}`;
    if (typeof item === "bigint") return `${mark}${checkDigits(String(item))}`;
    // With an exponent, a large double is read back as a double and not as a bigint.
    if (Number.isInteger(item) && !Number.isSafeInteger(item)) return `${mark}${(item as number).toExponential()}`;
    return item;
  }
  return JSON.stringify(value, replace, indent).replace(new RegExp(`"${mark}([^"]+)"`, "g"), "$1");
}

/** Long digits are mostly those of a string, and this is far quicker than a replacer. */
function needsMarks(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return Number.isInteger(value) && !Number.isSafeInteger(value);
  return "toJSON" in value || Object.values(value).some(needsMarks);
}

/** Refuses text that nests too deeply, before anything walks it by recursion. For what comes in from users. */
export function checkNesting(text: string): void {
  if (text.length <= MAX_NESTING) return;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > MAX_NESTING) {
      throw new JsonLimitError(`JSON is nested more than ${MAX_NESTING} levels deep`);
    }
  }
}

/** Refuses text that would hold up its reader, before it is parsed. For what comes in from users. */
export function checkBreadth(text: string): void {
  // The cheapest way past a limit takes five characters 100,000 times.
  if (text.length <= 500_000) return;
  const check = (what: keyof typeof MAX_BREADTH, count: number): void => {
    if (count > MAX_BREADTH[what]) throw new JsonBreadthError(`JSON has more than ${MAX_BREADTH[what]} ${what}`);
  };
  const keys = new Set<string>();
  let [values, large, opening, closing] = [0, 0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at] as string;
    if (character === ":") {
      values--;
      check("different keys", keys.add(text.slice(opening, closing)).size);
      opening = closing;
    } else if (character === '"') {
      opening = at;
      closing = at = endOfString(text, at);
      values++;
    } else if (character >= "0" && character <= "9") {
      NUMBER.lastIndex = at;
      const [digits, , exponent] = NUMBER.exec(text) as RegExpExecArray;
      if ((exponent || digits.length > 15) && Number(digits) > Number.MAX_SAFE_INTEGER)
        check("numbers past 2^53", ++large);
      at += digits.length - 1;
      values++;
    } else if (character === "[" || character === "{" || character === "t" || character === "f" || character === "n")
      values++;
  }
  check("values", values);
}

function* numbers(text: string): Generator<{ at: number; digits: string }> {
  for (let at = 0; at < text.length; at++) {
    const character = text[at] as string;
    if (character === '"') at = endOfString(text, at);
    else if (character === "-" || (character >= "0" && character <= "9")) {
      NUMBER.lastIndex = at;
      const [digits] = NUMBER.exec(text) as RegExpExecArray;
      yield { at, digits };
      at += digits.length - 1;
    }
  }
}

function isLargeInteger(digits: string): boolean {
  return typeof exactNumber(digits) === "bigint";
}

function checkDigits(integer: string): string {
  if (integer.length - Number(integer.startsWith("-")) <= MAX_INTEGER_DIGITS) return integer;
  throw new JsonLimitError(`an integer has more than ${MAX_INTEGER_DIGITS} digits`);
}

function endOfString(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === "\\") before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}
