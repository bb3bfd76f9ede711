/** The activity of a trial: phases 2, 3 and 5, in memory. */

import { isUtf8 } from "node:buffer";
import { DataError } from "@millrace/sdk";
import type { Trial } from "@millrace/sdk/api";
import { describeError } from "@millrace/sdk/executor/describe-error";
import type { OwnActivity } from "../../../runner/thread/own-code.ts";
import type { TrialOrder } from "../protocol.ts";
import { callsOf } from "./calls.ts";
import { convert } from "./convert.ts";
import { inputOf, streamOf } from "./input.ts";
import { Meter } from "./meter.ts";
import { passThrough } from "./output.ts";
import type { Work } from "./work.ts";

const SHOWN = 20;
const MOST_BYTES = 4 * 2 ** 20;

const tryProfile: OwnActivity = async (input, job, offers, extensions): Promise<Trial> => {
  const { profile, spec, sample: encoded, apart, ...source } = input as TrialOrder;
  const sample = Buffer.from(encoded, "base64");
  const meter = new Meter(job);
  const work: Work = {
    job,
    offers,
    extensions,
    spec,
    meter,
    profile,
    calls: callsOf(job),
    source: { ...source, size: sample.length },
  };
  const trial: Omit<Trial, "phase" | "counts" | "timings"> = {
    parsed: [],
    mapped: [],
    rejected: [],
    result: null,
    error: null,
  };
  const show = <Item>(shown: Item[], more: Item[]): unknown => shown.push(...more.slice(0, SHOWN - shown.length));
  const chunks: Uint8Array[] = [];
  let size = 0;
  const result = (chunk: Uint8Array): void => {
    size += chunk.length;
    if (size > MOST_BYTES)
      throw new DataError("the result is larger than the 4 MB that a trial shows. Try a shorter sample");
    chunks.push(Buffer.from(chunk));
  };
  const firstDocument = (lines: string): void => {
    if (chunks.length === 0) result(Buffer.from(JSON.parse(lines.slice(0, lines.indexOf("\n")))[1], "base64"));
  };

  try {
    const given = await inputOf(work, () => streamOf(sample));
    let contentType: string;
    if (!spec.parse) ({ contentType } = await passThrough(work, given, result));
    else {
      ({ contentType } = await convert(work, given, {
        ...(apart ? { documents: true, records: firstDocument } : { result }),
        rejects: (rejections) =>
          show(
            trial.rejected,
            rejections.map(({ places: _places, ...shown }) => shown),
          ),
        watch(parsed, mapped) {
          show(
            trial.parsed,
            parsed.flatMap(({ fault, value }) => (fault === undefined ? [value] : [])),
          );
          show(trial.mapped, mapped);
        },
      }));
    }
    const whole = Buffer.concat(chunks);
    trial.result =
      isUtf8(whole) && !whole.includes(0)
        ? { contentType, text: whole.toString() }
        : { contentType, base64: whole.toString("base64") };
  } catch (error) {
    trial.error = describeError(error).message;
  }
  meter.stop(trial.error !== null);
  // What a mapping's activity has asked for must not happen.
  job.children.length = 0;
  job.effects = undefined;
  return { ...meter.report(), ...trial };
};
export default tryProfile;
