/** Runs phases 2, 3 and 5 of a job into blobs. */
import { readBlob } from "../../../blobs/reader.ts";
import { BlobWriter } from "../../../blobs/writer.ts";
import type { Cargo, Converted, Order, SavedBlob } from "../protocol.ts";
import { convert, type Outlets } from "./convert.ts";
import { inPhase } from "./fault.ts";
import { inputOf } from "./input.ts";
import { passThrough, typeOf, type Written } from "./output.ts";
import { picksIn } from "./rejects.ts";
import type { Target } from "./targets.ts";
import { hooked, type Work } from "./work.ts";

const isDocumentEach = ({ per, sender }: Target): boolean => per === "record" && sender.takes !== "records";
const needsRecords = ({ per, sender }: Target): boolean => per === "record" || sender.takes === "records";

/** Whether anybody may want all the records in one document. */
function needsResult({ spec: { format } }: Work, targets: Target[], awaited: boolean): boolean {
  if (!targets.every(needsRecords)) return true;
  if (targets.some(isDocumentEach)) return awaited && !format?.single;
  return awaited || format !== undefined || targets.length === 0;
}

export async function spool(
  work: Work,
  order: Order,
  cargo: Cargo & { input: SavedBlob },
  targets: Target[],
): Promise<Converted> {
  const { calls, meter, spec } = work;
  const { input, content, indexedAs, picks } = cargo;
  const given = await inputOf(work, () => readBlob(calls, content === undefined ? input : { ...input, content }));
  if (!spec.parse && !given.changed && hooked(work, "afterFormat").length === 0) {
    meter.counts.bytesRead = meter.counts.bytesWritten = input.size;
    return { report: meter.report(), ...typeOf(order), result: input };
  }

  const [result, records, rejects] = [new BlobWriter(calls), new BlobWriter(calls), new BlobWriter(calls)];
  let reindexing: Promise<void> | undefined;
  const outlets: Outlets = {
    result: needsResult(work, targets, order.awaited === true) ? (chunk) => result.write(chunk) : undefined,
    records: targets.some(needsRecords) ? (lines) => records.write(Buffer.from(lines)) : undefined,
    documents: targets.some(isDocumentEach),
    rejects: (rejections) => rejects.write(Buffer.from(rejections.map((each) => `${JSON.stringify(each)}\n`).join(""))),
    decodedAs(encoding) {
      if (indexedAs === undefined || given.changed || indexedAs.toLowerCase() === encoding.toLowerCase()) return;
      reindexing = calls
        .decodedAs(encoding)
        .catch((error) => work.job.log.warn("the index was not told the encoding", { error }));
    },
  };

  async function copy(): Promise<Written> {
    const written = await passThrough(work, given, (chunk) => result.write(chunk));
    meter.counts.bytesWritten = result.size;
    return written;
  }

  try {
    const written = await (spec.parse ? convert(work, given, outlets, picks && (await picksIn(calls, picks))) : copy());
    const blobs = {
      result: outlets.result && (await result.finish()),
      records: outlets.records && (await records.finish()),
      rejects: rejects.size > 0 ? await rejects.finish() : undefined,
    };
    meter.enter(meter.phase);
    return { report: meter.report(), ...written, ...blobs };
  } catch (error) {
    await Promise.all([result, records, rejects].map((writer) => writer.discard()));
    throw inPhase(meter.phase, error);
  } finally {
    await reindexing;
  }
}
