import { DataError, type FormatWriter } from "@millrace/sdk";
import { Zip, ZipDeflate } from "fflate";
import { plainDigits } from "../fields/number.ts";
import type { Cell } from "../fields/write.ts";
import { MAX_SHEET, tooLong } from "../limits.ts";
import { quoted, RecordFault, render } from "../record.ts";
import { tableDocument } from "../table/write.ts";
import { columnName, dayNumber, MAX_CELL, MAX_ROWS, toStored } from "./cells.ts";
import type { Writing } from "./options.ts";
import { fixedParts, MAX_DIGITS, SHEET_END, SHEET_PATH, SHEET_START, STYLES } from "./parts.ts";

/** No leading zero or plus sign, which a number would lose. */
const PLAIN_NUMBER = /^(?!-0(\.0+)?$)-?(0|[1-9]\d*)(?:\.(\d+))?$/;
const MEND = "Write it as CSV";

export const write: FormatWriter<Writing>["write"] = async function* (batches, options, target) {
  const packed: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    packed.push(chunk);
  });
  function addPart(path: string): ZipDeflate {
    const part = new ZipDeflate(path, { level: 3 });
    // The same records give the same bytes, by which a delivery knows a file that it has written before.
    part.mtime = new Date(2000, 0, 1);
    zip.add(part);
    return part;
  }

  for (const [path, text] of fixedParts(options.sheet)) addPart(path).push(Buffer.from(text), true);
  const sheet = addPart(SHEET_PATH);
  sheet.push(Buffer.from(SHEET_START));
  let [line, size] = [0, 0];
  const document = tableDocument(options, {
    cell: cellContent,
    row(cells) {
      if (++line > MAX_ROWS) throw new DataError(`the sheet is past the limit of ${MAX_ROWS} rows. ${MEND}`);
      return `<row r="${line}">${cells.map((cell, at) => cell && `<c r="${columnName(at)}${line}"${cell}</c>`).join("")}</row>`;
    },
  });
  for await (const bytes of render(batches, target, document)) {
    size += bytes.length;
    if (size > MAX_SHEET) throw tooLong("the sheet", MAX_SHEET, undefined, MEND);
    sheet.push(bytes);
    yield* packed.splice(0);
  }
  sheet.push(Buffer.from(SHEET_END), true);
  zip.end();
  yield* packed;
};

/** What follows a cell's address. Text is stored as text, so none is ever a formula. */
function cellContent({ text, type }: Cell): string {
  if (text === "") return "";
  if (type === "boolean") return ` t="b"><v>${Number(text === "true")}</v>`;
  if (type === "date" || type === "datetime") {
    const days = dayNumber(text);
    if (days !== undefined) return ` s="${STYLES[type]}"><v>${days}</v>`;
  } else if (type !== "text") {
    const [number, , whole = "", fraction = ""] = PLAIN_NUMBER.exec(text) ?? [];
    const digits = (whole === "0" ? 0 : whole.length) + fraction.length;
    // The general format would hide a zero at the end, and show a long number with an exponent.
    if (number && digits < 10 && !fraction.endsWith("0") && !fraction.startsWith("0000")) return `><v>${text}</v>`;
    if (number && digits <= MAX_DIGITS) return ` s="${STYLES.fixed + fraction.length}"><v>${text}</v>`;
    // A computed double, such as a third, has more digits than are shown, and loses none by being stored.
    if (number && type === "number" && fraction && plainDigits(Number(text)) === text) return `><v>${text}</v>`;
  }
  if (text.length > MAX_CELL) throw new RecordFault(`${quoted(text)} is past a cell's limit of ${MAX_CELL} characters`);
  return ` s="${STYLES.text}" t="inlineStr"><is><t xml:space="preserve">${toStored(text)}</t></is>`;
}
