import { PermanentError } from "../index.ts";
import { checkNesting, MAX_INTEGER_DIGITS, parseJson, stringifyJson } from "../json.ts";
import type { ExecutedJob } from "./job.ts";
import { redactData } from "./secrets.ts";

const MB = 2 ** 20;
export const MAX_BYTES = { output: 10 * MB, step: MB, state: MB / 4, progress: 4096, child: 10 * MB };

/**
 * A value as JSON that can be read back. One that cannot be stored breaks the job, as a retry would do no better. What is
 * `shownBy` a job has its secrets taken out.
 */
export function storable(value: unknown, what: string, maxBytes: number, shownBy?: ExecutedJob): string {
  try {
    const json = shownBy ? redactData(shownBy, stringifyJson(value)) : stringifyJson(value);
    if (json.length * 3 > maxBytes && Buffer.byteLength(json) > maxBytes) {
      throw new RangeError(`it is ${Buffer.byteLength(json)} bytes of JSON, and the limit is ${maxBytes}`);
    }
    checkNesting(json);
    // Only a long integer needs the whole parse to be found out.
    if (json.length > MAX_INTEGER_DIGITS && /\d{16}/.test(json)) parseJson(json);
    return json;
  } catch (error) {
    throw new PermanentError(`${what} cannot be stored: ${(error as Error).message}`);
  }
}
