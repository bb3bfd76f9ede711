import assert from "node:assert/strict";
import type { Format, ReadRecord } from "../format.ts";
import { checkDescribed } from "./described-options.ts";
import { checked, readWith, writeWith } from "./format-runs.ts";

export interface FormatSample {
  name: string;
  /** What `input` holds, and what must come back when these are written and read again. */
  records: unknown[];
  /** If left out, it is what the writer makes of `records`. */
  input?: string | Uint8Array;
  readOptions?: unknown;
  writeOptions?: unknown;
}

export interface FormatCheck {
  name: string;
  /** Rejects, with the reason, if the format fails the check. */
  run(): Promise<void>;
}

/** How many places an input is cut at, so that a long sample stays quick. */
const MOST_CUTS = 300;

/**
 * The checks that every format must pass, for any test framework.
 *
 * @example
 * const samples = [{ name: "two notes", records: [{ text: "Grüße" }, { text: "a=b" }] }];
 * for (const { name, run } of formatConformance(notes, samples)) test(name, run);
 */
export function formatConformance(format: Format, samples: FormatSample[]): FormatCheck[] {
  assert(samples.length > 0, "give at least one sample");
  const checks = samples.flatMap((sample) =>
    [
      ...(format.reader ? readerChecks(format, sample) : []),
      ...(format.writer ? writerChecks(format, sample) : []),
    ].map(({ name, run }) => ({ name: `${sample.name}: ${name}`, run })),
  );
  return [
    { name: "its options are described, and unknown ones are refused", run: () => checkOptions(format) },
    ...checks,
  ];
}

async function checkOptions({ reader, writer }: Format): Promise<void> {
  assert(reader || writer, "the format has neither a reader nor a writer");
  checkDescribed(reader?.options, writer?.options);
}

function readerChecks(format: Format, { input, records, readOptions, writeOptions }: FormatSample): FormatCheck[] {
  const whole = async (): Promise<Buffer> => Buffer.from(input ?? (await writeWith(format, records, writeOptions)));
  const read = (chunks: Iterable<Uint8Array>): Promise<ReadRecord[]> => readWith(format, chunks, readOptions);
  return [
    {
      name: "its records are read in order, each with its line",
      async run() {
        const found = await read([await whole()]);
        assert.deepEqual(valuesOf(found), records);
        const inOrder = found.every(({ line }, at) => Number.isInteger(line) && line >= (found[at - 1]?.line ?? 1));
        assert(inOrder, `the lines must count up from 1, and are ${found.map(({ line }) => line)}`);
      },
    },
    {
      name: "it is read the same wherever its chunks end",
      async run() {
        const bytes = await whole();
        const expected = await read([bytes]);
        assert.deepEqual(await read(Array.from(bytes, (byte) => Uint8Array.of(byte))), expected);
        for (const at of cuts(bytes)) {
          assert.deepEqual(await read([bytes.subarray(0, at), new Uint8Array(), bytes.subarray(at)]), expected);
        }
      },
    },
    {
      name: "cut short, it gives records or a data error, and no other error",
      async run() {
        const bytes = await whole();
        for (const at of cuts(bytes)) {
          await read([bytes.subarray(0, at)]).catch((error) => {
            assert.equal(
              error?.verdict,
              "millrace:permanent",
              `cut at byte ${at}, it throws no DataError but ${error}`,
            );
          });
        }
      },
    },
    {
      name: "a failure of its source is passed on as it is",
      async run() {
        const [bytes, failure] = [await whole(), new Error("the source failed")];
        function* failing(): Generator<Uint8Array> {
          yield bytes.subarray(0, bytes.length >> 1);
          throw failure;
        }
        await assert.rejects(read(failing()), (error) => error === failure);
      },
    },
  ];
}

function writerChecks(format: Format, { records, readOptions, writeOptions = {} }: FormatSample): FormatCheck[] {
  async function roundTrip(given: unknown[], batchSize?: number): Promise<void> {
    const bytes = await writeWith(format, given, writeOptions, { batchSize });
    if (format.reader) assert.deepEqual(valuesOf(await readWith(format, bytes, readOptions)), given);
    else assert.deepEqual(bytes, await writeWith(format, given, writeOptions));
  }
  return [
    {
      name: "its records survive a round trip, in batches of any size",
      async run() {
        for (const batchSize of [records.length, 1, 2]) await roundTrip(records, batchSize);
      },
    },
    {
      name: "each record can be written by itself",
      async run() {
        for (const record of records) await roundTrip([record]);
      },
    },
    {
      name: "what is written has a content type and an extension",
      async run() {
        const writer = format.writer as NonNullable<Format["writer"]>;
        assert.match(writer.contentType(await checked(writer.options, writeOptions)), /^[\w.+-]+\/[\w.+-]+(;.*)?$/);
        assert.match(writer.extension, /^\w[\w.-]*$/);
      },
    },
  ];
}

function valuesOf(found: ReadRecord[]): unknown[] {
  return found.map(({ line, value, fault }) => (fault === undefined ? value : assert.fail(`line ${line}: ${fault}`)));
}

function* cuts({ length }: Uint8Array): Generator<number> {
  for (let at = 0; at < length; at += Math.ceil(length / MOST_CUTS)) yield at;
}
