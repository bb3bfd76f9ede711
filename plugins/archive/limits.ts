import { DataError } from "@millrace/sdk";
import type { Limits } from "./options.ts";

const MB = 2 ** 20;
/** Up to here, no ratio does harm. */
const SMALL = 10 * MB;

export const pastLimit = (what: string, limit: keyof Limits): DataError =>
  new DataError(`${what}. If that is as it should be, an admin can raise ${limit} in the plugin archive's config`);

export function checkUnpacked(unpacked: number, packed: number, { maxUnpackedMb, maxRatio }: Limits): void {
  if (unpacked > maxUnpackedMb * MB)
    throw pastLimit(`the archive unpacks to more than the limit of ${maxUnpackedMb} MB`, "maxUnpackedMb");
  if (unpacked > Math.max(SMALL, packed * maxRatio))
    throw pastLimit(`the archive unpacks to more than ${maxRatio} times its size, as a bomb does`, "maxRatio");
}

/** A fault of the disk, or an abort, is not the archive's, and a retry may mend it. */
export function damaged(cause: unknown): unknown {
  if (!(cause instanceof Error) || cause instanceof DataError || "syscall" in cause) return cause;
  return new DataError(`the archive is damaged: ${cause.message}. Have it sent again`, { cause });
}
