import type { InputSchema } from "../activity.ts";
import { checkInput } from "../executor/check-input.ts";
import { DataError, type Format, type FormatSource, type FormatTarget, type ReadRecord } from "../format.ts";

/**
 * Reads an input as a profile would, with its options checked. It may be given whole, or in chunks.
 *
 * @example
 * await readWith(csv, "id\n7\n"); // [{ line: 2, value: { id: "7" } }]
 */
export async function readWith(
  { reader }: Format,
  input: string | Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  options: unknown = {},
  source: FormatSource = {},
): Promise<ReadRecord[]> {
  if (!reader) throw new TypeError("the format has no reader");
  const chunks = typeof input === "string" || input instanceof Uint8Array ? [Buffer.from(input)] : input;
  const records: ReadRecord[] = [];
  for await (const batch of reader.read(streamOf(chunks), await checked(reader.options, options), source)) {
    for (const record of batch) records.push(record);
  }
  return records;
}

/**
 * Writes records as a profile would, with its options checked. Without `reject`, a faulty record is a `DataError`.
 *
 * @example
 * String(await writeWith(csv, [{ id: "7" }])); // "id\r\n7\r\n"
 */
export async function writeWith(
  { writer }: Format,
  records: readonly unknown[],
  options: unknown = {},
  { batchSize = records.length, reject = refuse }: { batchSize?: number; reject?: FormatTarget["reject"] } = {},
): Promise<Buffer> {
  if (!writer) throw new TypeError("the format has no writer");
  let start = 0;
  async function* batches(): AsyncGenerator<readonly unknown[]> {
    for (; start < records.length; start += batchSize) yield records.slice(start, start + batchSize);
  }
  const target: FormatTarget = { reject: (index, fault) => reject(start + index, fault) };
  const chunks: Uint8Array[] = [];
  for await (const chunk of writer.write(batches(), await checked(writer.options, options), target)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

function refuse(index: number, fault: string): never {
  throw new DataError(`record ${index + 1}: ${fault}`);
}

async function* streamOf<Item>(items: Iterable<Item> | AsyncIterable<Item>): AsyncGenerator<Item> {
  yield* items;
}

export async function checked(schema: InputSchema | undefined, options: unknown): Promise<unknown> {
  return schema ? (await checkInput(schema, options, "options")).value : options;
}
