import type { BlobContent } from "../../../blobs/shelf.ts";
import type { ProfileParts } from "../parts.ts";
import type { Converted, SavedBlob } from "../protocol.ts";
import type { ProfileJobRecord } from "../store/find.ts";
import { bytesAnswer } from "./bytes.ts";

export const convertedOf = (record: ProfileJobRecord | undefined): Partial<Converted<SavedBlob>> =>
  JSON.parse(record?.conversion ?? "{}");

export async function resultOf(
  { store }: ProfileParts,
  record: ProfileJobRecord | undefined,
): Promise<BlobContent | undefined> {
  const { result } = convertedOf(record);
  return result && store.findBlob(result.id);
}

/** Nothing if the job has no result, or no longer. */
export async function resultAnswer(
  parts: ProfileParts,
  id: number,
  headers?: Record<string, string>,
): Promise<Response | undefined> {
  const [record] = await parts.store.getProfileJobs([id]);
  const blob = await resultOf(parts, record);
  const { contentType, extension } = convertedOf(record);
  return blob && bytesAnswer(parts.shelf, blob, { name: `${id}.${extension}`, contentType }, headers);
}
