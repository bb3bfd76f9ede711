import { DataError } from "@millrace/sdk";
import type { Phase } from "@millrace/sdk/api";

export interface Where {
  record?: number;
  line?: number;
}

const located = new WeakSet<object>();

const prefixOf = (phase: Phase, { record, line }: Where): string =>
  `phase ${phase}${record === undefined ? "" : `, record ${record}`}${line === undefined ? "" : `, line ${line}`}: `;

export const isPermanent = (error: unknown): error is Error => Object(error).verdict === "millrace:permanent";

/** Breaks the job without retries. */
export function dataFault(phase: Phase, where: Where, message: string): DataError {
  const error = new DataError(prefixOf(phase, where) + message, { line: where.line });
  located.add(error);
  return error;
}

/** Puts the phase before an error's message, once. The error stays what it is, since its kind decides on retries. */
export function inPhase(phase: Phase, error: unknown, where: Where = {}, what = ""): unknown {
  if (!(error instanceof Error) || located.has(error)) return error;
  located.add(error);
  const { line = where.line } = error.name === "DataError" ? (error as DataError) : {};
  // That of an abort cannot be changed.
  Reflect.set(error, "message", prefixOf(phase, { ...where, line }) + what + error.message);
  return error;
}

/** Adds to a located error which of the input's files it is about. */
export function inFile(file: string | undefined, error: unknown): unknown {
  if (file === undefined || !(error instanceof Error)) return error;
  const named = (phase: string): string => `${phase}, file ${JSON.stringify(file.slice(-200))}`;
  Reflect.set(error, "message", error.message.replace(/^phase \w+\b(?!, file )/, named));
  return error;
}
