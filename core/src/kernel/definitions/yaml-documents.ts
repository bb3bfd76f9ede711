import type { DefinitionDocument } from "@millrace/sdk/api";
import { MAX_INTEGER_DIGITS, MAX_NESTING } from "@millrace/sdk/json";
import {
  type Document,
  type ErrorCode,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseAllDocuments,
  visit,
  type YAMLError,
  type YAMLMap,
} from "yaml";
import { quote } from "../refusal.ts";

const KEYS = ["kind", "name", "spec"];
const SHAPE = 'A definition has the keys "kind", "name" and "spec"';
const TOO_LARGE = 10n ** BigInt(MAX_INTEGER_DIGITS);
const MAX_VALUES = 1_000_000;
/** The library takes hundreds of bytes for each token, and looks through all the anchors for each alias. */
const MAX_TOKENS = 1_000_000;
const MAX_ANCHORS_AND_ALIASES = 2000;

const MENDS: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and quote any value that contains ": ".',
  TAG_RESOLVE_FAILED: 'Remove the tag, or quote a value that starts with "!".',
  RESOURCE_EXHAUSTION: "Nest the values less deeply.",
};

/** What is wrong with a document, and at which offset of the text if not at the document's start. */
class Flaw extends Error {
  constructor(
    message: string,
    readonly offset?: number,
  ) {
    super(message);
  }
}

const places = new WeakMap<DefinitionDocument, (field: string) => string>();

/** The file and line of a field of the spec, such as `steps.load.after`; or of as much of its path as is written. */
export const placeOf = (definition: DefinitionDocument, field: string): string | undefined =>
  places.get(definition)?.(field);

function offsetOf(node: unknown, steps: string[]): number | undefined {
  const [step, ...rest] = steps;
  const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
  const item = isSeq(node) ? node.items[Number(step)] : undefined;
  const named = pair?.key ?? item;
  return isNode(named) ? (offsetOf(pair?.value ?? item, rest) ?? named.range?.[0]) : undefined;
}

/** Each document of a YAML text that is not empty, as a definition or as its first problem. */
export function parseDefinitions(text: string, file: string): (DefinitionDocument | { problem: string })[] {
  const lineCounter = new LineCounter();
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  // YAML counts a lone CR as a line break, and the library does not.
  const source = text.replace(/\r\n?/g, "\n");
  if (hasTooManyTokens(source))
    return [{ problem: `${file}:1: the file has more than ${MAX_TOKENS} YAML tokens. Split it into several files.` }];
  const stream = parse(source, lineCounter);
  if ("empty" in stream) return stream.errors.map((error) => ({ problem: `${at(error.pos[0])}: ${explain(error)}` }));

  return stream.flatMap((document): (DefinitionDocument | { problem: string })[] => {
    const [start, end] = (document.contents ?? document).range;
    try {
      const definition = toDefinition(document);
      if (!definition) return [];
      const placed = { ...definition, origin: at(start) };
      places.set(placed, (field) => at(offsetOf(document.get("spec", true), field.split(".")) ?? start));
      return [placed];
    } catch (error) {
      if (!(error instanceof Flaw)) throw error;
      // Pasted from a web page, it looks right and the parser's complaint does not.
      const pasted = source.slice(start, end).indexOf("\u00a0");
      const hint = pasted < 0 ? "" : ` There is a no-break space at ${at(start + pasted)}; YAML needs plain spaces.`;
      return [{ problem: `${at(error.offset ?? start)}: ${error.message}${hint}` }];
    }
  });
}

function hasTooManyTokens(source: string): boolean {
  let tokens = 0;
  for (const _token of new Lexer().lex(source)) if (++tokens > MAX_TOKENS) return true;
  return false;
}

function parse(source: string, lineCounter: LineCounter) {
  // Each stray character gets an Error, and with their stacks a file of them would take gigabytes.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return parseAllDocuments(source, {
      lineCounter,
      intAsBigInt: true,
      merge: true,
      prettyErrors: false,
      resolveKnownTags: false,
      stringKeys: true,
      // The library compares each key with every other.
      uniqueKeys: false,
    });
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

function checkKeysAndAliases(document: Document.Parsed): void {
  let links = 0;
  const anchors = new Set<string>();
  visit(document, (_key, node, path) => {
    if (path.length > 2 * (MAX_NESTING + 2))
      throw new Flaw(`it is nested past ${MAX_NESTING} levels. Nest the values less deeply.`);
    if (isNode(node) && (isAlias(node) || node.anchor) && ++links > MAX_ANCHORS_AND_ALIASES)
      throw new Flaw(`it has more than ${MAX_ANCHORS_AND_ALIASES} anchors and aliases. Use fewer aliases.`);
    if (isAlias(node) && !anchors.has(node.source))
      throw new Flaw(
        'bad YAML: an alias has no anchor before it. Add one, or quote a value that starts with "*".',
        node.range?.[0],
      );
    if (isNode(node) && node.anchor) anchors.add(node.anchor);
    if (!isMap(node)) return;
    const seen = new Set<unknown>();
    for (const { key } of node.items) {
      if (!isScalar(key)) continue;
      const mend = 'Remove one, or put a line of "---" between two definitions.';
      if (seen.has(key.value))
        throw new Flaw(`bad YAML: the key ${quote(String(key.source))} is given twice. ${mend}`, key.range?.[0]);
      seen.add(key.value);
    }
  });
}

function explain({ code, message }: YAMLError): string {
  // After a colon the library quotes the value, which may be a secret that was typed inline.
  return `bad YAML: ${message.replace(/: .*/s, "")}. ${MENDS[code] ?? "Check the indentation, quotes and brackets up to this line."}`;
}

function toDefinition(document: Document.Parsed): DefinitionDocument | undefined {
  const error = document.errors[0] ?? document.warnings[0];
  if (error) throw new Flaw(explain(error), error.pos[0]);
  checkKeysAndAliases(document);

  const { contents } = document;
  if (contents === null || (isScalar(contents) && contents.value === null)) return undefined;
  if (!isMap(contents)) throw new Flaw(`this is not a definition. ${SHAPE}, and a line of "---" separates two.`);

  for (const { key } of contents.items) {
    const name = String(key);
    if (KEYS.includes(name)) continue;
    const meant = KEYS.find((known) => known === name.trim().toLowerCase());
    const mend = meant ? `Did you mean "${meant}"?` : `${SHAPE}; indent its settings below "spec".`;
    throw new Flaw(`the key ${JSON.stringify(name)} is unknown. ${mend}`, key.range[0]);
  }

  const kind = textOf(contents, "kind", "queue").toLowerCase();
  // There is only one of that kind.
  const name = kind === "settings" && !contents.has("name") ? kind : textOf(contents, "name", "invoices");
  return { kind, name, spec: specOf(document) };
}

/** The value as it was written, so that `name: 007` is not the number 7. */
function textOf(map: YAMLMap, key: string, example: string): string {
  const node: unknown = map.get(key, true);
  if (isScalar(node) && node.value !== null && node.source) return node.source;
  const cause = node === undefined || isScalar(node) ? "is missing" : "is not plain text";
  throw new Flaw(`"${key}" ${cause}. Write a line such as "${key}: ${example}".`);
}

/** The spec as a JSON value. An empty one asks for the defaults. */
function specOf(document: Document.Parsed): unknown {
  let values = 0;
  function toJson(value: unknown, depth: number): unknown {
    if (depth > MAX_NESTING) {
      throw new Flaw(`the spec is nested past ${MAX_NESTING} levels, or an alias contains itself. Flatten it.`);
    }
    if (++values > MAX_VALUES) throw new Flaw(`the spec expands past ${MAX_VALUES} values. Use fewer aliases.`);
    if (typeof value === "bigint" && (value < 0n ? -value : value) >= TOO_LARGE)
      throw new Flaw(`the spec holds an integer of more than ${MAX_INTEGER_DIGITS} digits. Quote it.`);
    if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
    if (typeof value === "number" && !Number.isFinite(value)) {
      throw new Flaw(`the spec holds ${value}, which JSON cannot. Write a finite number, or quote the value.`);
    }
    if (value instanceof Date) return value.toISOString();
    if (Array.isArray(value)) return value.map((item) => toJson(item, depth + 1));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toJson(item, depth + 1)]));
  }

  let spec: unknown;
  try {
    spec = document.toJS().spec;
  } catch (error) {
    throw new Flaw(`bad YAML: ${(error as Error).message}. Write the values out without aliases.`);
  }
  return toJson(spec ?? {}, 0);
}
