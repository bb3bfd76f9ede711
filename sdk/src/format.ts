import type { InputSchema } from "./activity.ts";
import { PermanentError } from "./verdicts.ts";

/** What is known of an input, apart from its bytes. */
export interface FormatSource {
  /** The encoding that the sender named, as in `Content-Type: text/csv; charset=windows-1252`. */
  charset?: string;
  /** The name of its file. */
  name?: string;
  /** Tell it the encoding that you read the input in, so that a search reads the backup in the same. */
  decodedAs?(encoding: string): void;
}

export interface SoundRecord {
  /** Where the record starts in the input, counted from 1. */
  line: number;
  /** A JSON value. A number that a double would change is a bigint or a `LongDecimal` of `@millrace/sdk/json`. */
  value: unknown;
  fault?: undefined;
}

/** A record that cannot be read, in an input that can be read on. The profile breaks its job or sets the record aside. */
export interface FaultyRecord {
  line: number;
  /** The cause and the mend, without the line. */
  fault: string;
  /** The record as text, for a person to see. */
  content: string;
  /** As much of it as could be read, which tells the group that it belongs to. */
  value?: unknown;
}

export type ReadRecord = SoundRecord | FaultyRecord;

export interface FormatReader<Options = unknown> {
  /** Checks what stands beside `format` in a profile's `parse`. */
  options?: InputSchema<Options>;
  /**
   * Yields the records in order, in batches: those of each chunk, say. Chunks may end anywhere, even inside a
   * character. A fault of the whole input is a thrown `DataError`.
   */
  read(bytes: AsyncIterable<Uint8Array>, options: Options, source: FormatSource): AsyncIterable<ReadRecord[]>;
}

/** What a writer may tell the profile that it writes for. */
export interface FormatTarget {
  /**
   * Reports a record that cannot be written, by its index in the batch that was taken last. If this returns, the
   * record has been set aside: write nothing of it, and go on. Otherwise it throws, and that ends the writing.
   */
  reject(index: number, fault: string): void;
}

export interface FormatWriter<Options = unknown> {
  /** Checks what stands beside `format` in a profile's `format`. */
  options?: InputSchema<Options>;
  /** Of a file name, without the dot. */
  extension: string;
  contentType(options: Options): string;
  /** Yields one whole document, of any number of records. A fault of the whole is a thrown `DataError`. */
  write(batches: AsyncIterable<readonly unknown[]>, options: Options, target: FormatTarget): AsyncIterable<Uint8Array>;
}

/** Bytes to records and back. A format that goes one way leaves out the other. */
export interface Format<ReadOptions = unknown, WriteOptions = unknown> {
  description?: string;
  reader?: FormatReader<ReadOptions>;
  writer?: FormatWriter<WriteOptions>;
}

/**
 * A fault in the data, which no retry can mend. The profile puts the phase and the line before the message.
 *
 * @example
 * throw new DataError("a quote is never closed", { line: 12 });
 */
export class DataError extends PermanentError {
  override readonly name: string = "DataError";
  readonly line: number | undefined;

  constructor(message: string, { line, ...options }: { line?: number; cause?: unknown } = {}) {
    super(message, options);
    this.line = line;
  }
}

/**
 * Defines a way from bytes to records, and back.
 *
 * @example
 * const list = defineFormat({
 *   writer: {
 *     options: z.strictObject({ bullet: z.string().default("-") }),
 *     extension: "txt",
 *     contentType: () => "text/plain; charset=utf-8",
 *     async *write(batches, { bullet }) {
 *       for await (const records of batches) yield Buffer.from(records.map((item) => `${bullet} ${item}\n`).join(""));
 *     },
 *   },
 * });
 */
export function defineFormat<ReadOptions = unknown, WriteOptions = unknown>(
  format: Format<ReadOptions, WriteOptions>,
): Format<ReadOptions, WriteOptions> {
  return format;
}
