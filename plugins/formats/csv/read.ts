import type { FormatReader } from "@millrace/sdk";
import { tableRecords } from "../table/read.ts";
import type { Row } from "../table/row.ts";
import { decode } from "../text/decode.ts";
import { findDialect, SAMPLE } from "./dialect.ts";
import type { Reading } from "./options.ts";
import { CsvRows } from "./rows.ts";

export const read: FormatReader<Reading>["read"] = (bytes, options, source) =>
  tableRecords(rowsOf(decode(bytes, options, source), options), options);

async function* rowsOf(texts: AsyncIterable<string>, options: Reading): AsyncGenerator<Row[]> {
  let start = "";
  let rows: CsvRows | undefined;
  const begin = (): Promise<Row[]> => {
    const dialect = findDialect(start, options.delimiter);
    rows = new CsvRows(dialect.delimiter, options);
    return rows.take(start.slice(dialect.skip));
  };

  for await (const text of texts) {
    if (rows) yield await rows.take(text);
    else {
      start += text;
      if (start.length >= SAMPLE) yield await begin();
    }
  }
  if (!rows) yield await begin();
  yield await (rows as CsvRows).end();
}
