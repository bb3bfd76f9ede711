import type { FormatReader } from "@millrace/sdk";
import { MAX_ROW } from "../limits.ts";
import { quoted } from "../record.ts";
import { MixedRows } from "../table/mixed-rows.ts";
import { Layout, type Row, type RowReader, readRows } from "../table/row.ts";
import { decode } from "../text/decode.ts";
import { type Line, lines } from "../text/lines.ts";
import type { ReadColumn, Reading } from "./options.ts";
import { charactersOf, cut, place } from "./places.ts";

export const read: FormatReader<Reading>["read"] = (bytes, options, source) => {
  const { lineLength, skipLines } = options;
  const texts = decode(bytes, options, source);
  async function* rows(): AsyncGenerator<Row[]> {
    for await (const batch of lines(lineLength ? withLineEnds(texts, lineLength) : texts, MAX_ROW)) {
      yield batch.filter(({ line }) => line > skipLines).map(uncut);
    }
  }
  return readRows(rows(), options.recordTypes ? mixedLines(options.recordTypes, options) : plainLines(options));
};

const uncut = ({ line, text }: Line): Row => ({ line, cells: [], content: () => text });

const isNamed = <Column extends ReadColumn>(column: Column): column is Column & { name: string } =>
  column.name !== undefined;

function plainLines(options: Reading): RowReader {
  const { columns = [] } = options;
  const [layout, cutUp] = [new Layout(columns.filter(isNamed), options), cutter(columns)];
  return { take: (row, records) => records.push(layout.read(cutUp(row))), end() {} };
}

function mixedLines(types: NonNullable<Reading["recordTypes"]>, options: Reading): RowReader {
  const { codeAt } = options;
  const longestFirst = types
    .map(({ code, columns }) => ({ code, cutUp: cutter(columns, code, codeAt) }))
    .sort((a, b) => b.code.length - a.code.length);
  const named = types.map((type) => ({ ...type, columns: type.columns.filter(isNamed) }));
  return new MixedRows(named, options, (row) => {
    const rest = cut(charactersOf(row.content()), codeAt - 1);
    const type = longestFirst.find(({ code }) => rest.startsWith(code));
    return type
      ? { code: type.code, row: type.cutUp(row) }
      : { code: rest.slice(0, longestFirst[0]?.code.length), row };
  });
}

function cutter(columns: ReadColumn[], code = "", codeAt = 1): (row: Row) => Row {
  const placed = place(columns, code, codeAt);
  const named = placed.filter(isNamed);
  const width = Math.max(codeAt - 1 + code.length, ...placed.map(({ to }) => to));
  // Editors drop the spaces at the end of a line, but a number on the right of its column ends in none.
  const numbers = named.filter(({ type, align }) => type === "number" && align !== "left");

  function faultOf(line: string | string[]): string | undefined {
    if (cut(line, width).trim()) {
      return `the line goes on past its ${width} characters. Check the widths and parse.encoding, or add a column with no name`;
    }
    const short = numbers.find(({ from, to }) => line.length < to && cut(line, from).trim());
    return short && `the line ends inside the number ${quoted(short.name)}. If that is on the left, set its align`;
  }

  return (row) => {
    const line = charactersOf(row.content());
    return { ...row, cells: named.map(({ from, to }) => cut(line, from, to).trim()), fault: faultOf(line) };
  };
}

async function* withLineEnds(texts: AsyncIterable<string>, length: number): AsyncGenerator<string> {
  let open = "";
  for await (const text of texts) {
    const characters = charactersOf(open + text.replace(/[\r\n]/g, ""));
    const count = Math.floor(characters.length / length);
    yield Array.from({ length: count }, (_, at) => `${cut(characters, at * length, (at + 1) * length)}\n`).join("");
    open = cut(characters, count * length);
  }
  yield open;
}
