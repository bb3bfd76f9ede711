/** A dump is lines of JSON: a header, the tables with their rows, and an end marker. See docs/node-backup.md. */
import { createHash } from "node:crypto";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import { z } from "zod";

const DUMP_FORMAT = 1;
export const DUMP_TYPE = "application/x-ndjson";
const OPENING = '{"millrace":"dump",';
const LINE_FEED = 0x0a;
/** More than a job with the largest input and output takes, each escaped once more. */
const LONGEST_LINE_MEGABYTES = 128;

const Header = z.object({
  format: z.literal(DUMP_FORMAT),
  release: z.string(),
  migration: z.int().min(1),
  takenAt: z.string(),
  lastId: z.int().min(0),
});
const Heading = z.object({ table: z.string(), columns: z.array(z.string()).min(1) });
const End = z.object({ end: z.literal(true), rows: z.int(), sha256: z.string() });

export type Header = z.infer<typeof Header>;
export type Heading = z.infer<typeof Heading>;
export type Value = string | number | bigint | Uint8Array | null;
/** Rows stay as their lines, for `decodeRow`, since checking a dump needs no more. */
export type Part = { header: Header } | { heading: Heading } | { rows: Buffer[] };

export interface DumpedTable extends Heading {
  batches: AsyncIterable<Value[][]>;
}

export async function* writeDump(header: Omit<Header, "format">, tables: DumpedTable[]): AsyncGenerator<string> {
  const hash = createHash("sha256");
  const hashed = (text: string): string => {
    hash.update(text);
    return text;
  };
  let rows = 0;
  yield hashed(`${JSON.stringify({ millrace: "dump", format: DUMP_FORMAT, ...header })}\n`);
  for (const { table, columns, batches } of tables) {
    yield hashed(`${JSON.stringify({ table, columns })}\n`);
    for await (const batch of batches) {
      rows += batch.length;
      yield hashed(batch.map((row) => `[${row.map(encode).join()}]\n`).join(""));
    }
  }
  yield `${JSON.stringify({ end: true, rows, sha256: hash.digest("hex") })}\n`;
}

function encode(value: Value): string {
  if (value instanceof Uint8Array) return `{"base64":"${Buffer.from(value).toString("base64")}"}`;
  if (typeof value === "number") return stringifyJson(value);
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

export function decodeRow(line: Buffer, { table, columns }: Heading): Value[] {
  const row = parsed(line) as (Exclude<Value, Uint8Array> | { base64: string })[];
  if (row.length !== columns.length) throw damaged(`a row of "${table}" does not fit its columns`);
  return row.map((value) => {
    if (value === null || (typeof value !== "object" && typeof value !== "boolean")) return value;
    if (typeof value.base64 === "string") return Buffer.from(value.base64, "base64");
    throw damaged(`a row of "${table}" holds what no column can`);
  });
}

/** The header comes first. It returns only if the dump was whole, so nothing read is certain until then. */
export async function* readDump(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Part> {
  const hash = createHash("sha256");
  let begun = false;
  let ended = false;
  let count = 0;
  for await (const lines of linesOf(chunks)) {
    let rows: Buffer[] = [];
    for (const line of lines) {
      if (ended) throw damaged("something follows its end marker");
      if (line.at(-1) !== LINE_FEED) break;
      if (!begun) yield { header: headerOf(line) };
      else if (line.toString("latin1", 0, 1) === "[") rows.push(line);
      else {
        count += rows.length;
        if (rows.length > 0) yield { rows };
        rows = [];
        const mark = fitting(z.union([Heading, End]), parsed(line));
        if ("table" in mark) yield { heading: mark };
        else if (mark.rows === count && mark.sha256 === hash.copy().digest("hex")) ended = true;
        else throw damaged("its checksum does not match");
      }
      begun = true;
      hash.update(line);
    }
    count += rows.length;
    if (rows.length > 0) yield { rows };
  }
  if (!ended) throw new Error("the dump is cut short: it has no end marker. Use another, or take it again.");
}

/** The lines that each chunk completes, with their line feeds; at last, what is left without one. */
async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer[]> {
  let opening = "";
  let unfinished: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    // Checked at once, since another kind of file may be huge and have no line feed.
    opening += Buffer.from(chunk.subarray(0, OPENING.length - opening.length)).toString("latin1");
    if (!OPENING.startsWith(opening))
      throw new Error('this is not a file that "millrace dump" wrote. If it is a compressed one, unpack it first.');
    const lines: Buffer[] = [];
    let from = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, from)) {
      lines.push(Buffer.concat([...unfinished, chunk.subarray(from, end + 1)]));
      unfinished = [];
      length = 0;
      from = end + 1;
    }
    if (from < chunk.length) unfinished.push(chunk.subarray(from));
    length += chunk.length - from;
    if (length > LONGEST_LINE_MEGABYTES * 2 ** 20) throw damaged(`a line is longer than ${LONGEST_LINE_MEGABYTES} MB`);
    yield lines;
  }
  if (unfinished.length > 0) yield [Buffer.concat(unfinished)];
}

function headerOf(line: Buffer): Header {
  const header = parsed(line) as { format?: number };
  if (typeof header.format === "number" && header.format > DUMP_FORMAT) {
    throw new Error(
      `the dump is in file format ${header.format}, from a newer release of Millrace; this one reads ${DUMP_FORMAT}. Use the newer release.`,
    );
  }
  return fitting(Header, header);
}

function parsed(line: Buffer): unknown {
  try {
    return parseJson(line.toString());
  } catch {
    // The parser's own message would quote users' data.
    throw damaged("a line is not JSON");
  }
}

function fitting<Shape>(schema: z.ZodType<Shape>, value: unknown): Shape {
  const result = schema.safeParse(value);
  if (!result.success) throw damaged("a line is not what the format has in its place");
  return result.data;
}

export function damaged(how: string): Error {
  return new Error(`the dump is damaged: ${how}. Use another, or take it again.`);
}
