import type { FormatWriter } from "@millrace/sdk";
import { withMark } from "../fields/write.ts";
import { render } from "../record.ts";
import { tableDocument } from "../table/write.ts";
import { encoderFor } from "../text/encode.ts";
import { LINE_ENDS } from "../text/options.ts";
import type { Writing } from "./options.ts";

const FORMULA = /^(?:[\t\r]|\s*[-+=@－＋＝＠])/;
const NUMBER = /^[-+][.,]?\d[\d.,]*(?:[eE][-+]?\d+)?$/;
/** A reader may take any of these for the delimiter, but the comma only where it finds no other. */
const NEEDS_QUOTES = /["\r\n;\t|]|^\s|\s$/;

export const write: FormatWriter<Writing>["write"] = async function* (batches, options, target) {
  const { delimiter, decimal, quoteAll, escapeFormulas } = options;
  const { encode, check } = encoderFor(options.encoding);
  const document = tableDocument(options, {
    cell(cell) {
      let text = check(withMark(cell, decimal));
      if (escapeFormulas && FORMULA.test(text) && !NUMBER.test(text)) text = `'${text}`;
      return quoteAll || NEEDS_QUOTES.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
    },
    row: (cells) => cells.join(delimiter) + LINE_ENDS[options.lineEnd],
  });
  if (options.bom && options.encoding === "utf-8") yield encode("\ufeff");
  yield* render(batches, target, document, encode);
};
