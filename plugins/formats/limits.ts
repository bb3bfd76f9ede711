import { DataError } from "@millrace/sdk";

const MB = 1024 * 1024;

/** A row of a table, or a segment of EDI. */
export const MAX_ROW = 4 * MB;
/** One record, which is held in memory whole. */
export const MAX_RECORD = 32 * MB;
/** The cells, elements or attributes of one record. */
export const MAX_PARTS = 1_000_000;
export const MAX_COLUMNS = 16_384;
/** A column's name, or a header of an EDI envelope. Each record repeats them. */
export const MAX_NAME = 1000;

export const MAX_WORKBOOK = 100 * MB;
export const MAX_SHEET = 1024 * MB;
/** A part of a workbook that is held in memory whole, as its shared texts are. */
export const MAX_HELD_PART = 128 * MB;
/** How many times its packed size a part of a workbook may take, once it is past `SMALL_PART`. */
export const MAX_PACKING = 200;
export const SMALL_PART = 10 * MB;

const megabytes = (bytes: number): string => `${bytes / MB} MB`;

export function tooLong(what: string, limit: number, line: number | undefined, mend: string): DataError {
  return new DataError(`${what} is past the limit of ${megabytes(limit)}. ${mend}`, { line });
}

export function tooManyParts(what: string, line: number, mend: string): DataError {
  return new DataError(`a record is past the limit of ${MAX_PARTS} ${what}. ${mend}`, { line });
}
