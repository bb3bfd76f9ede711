import { randomUUID } from "node:crypto";
import { type Accepted, type Message, PermanentError } from "@millrace/sdk";
import { stringifyJson } from "@millrace/sdk/json";
import { BlobWriter } from "../../../blobs/writer.ts";
import type { Calls } from "../protocol.ts";
import { streamOf } from "./input.ts";

const LONGEST_ID = 256;
const LONGEST_CURSOR = 2 ** 20;

export function cursorJson(value: unknown): string {
  const json = stringifyJson(value);
  if (json.length > LONGEST_CURSOR)
    throw new RangeError(`a cursor may have 1 MB of JSON, and this has ${json.length} characters`);
  return json;
}

/** Phase 1 from a thread: makes the backup and the job of one input. `onChunk` may throw to stop it. */
export async function handOver(
  calls: Calls,
  profile: string,
  message: Message,
  onChunk: () => void,
): Promise<Accepted> {
  // The node asks its database again after an outage, and only an id keeps that from making two jobs.
  const { body, name, contentType, charset, cursor, id = randomUUID() } = message;
  if (typeof id !== "string" || id === "" || id.length > LONGEST_ID)
    throw new TypeError(`a message's id must be a string of 1 to ${LONGEST_ID} characters`);
  const most = await calls.mostBytes();
  const writer = new BlobWriter(calls);
  try {
    for await (const chunk of streamOf(body)) {
      onChunk();
      if (writer.size + chunk.length > most) {
        const mend = "Split it, or start the node with a higher --max-input.";
        throw new PermanentError(
          `${name ?? "the input"} is larger than the node's limit of ${most / 2 ** 20} MB. ${mend}`,
        );
      }
      await writer.write(chunk);
    }
    const source = { name, contentType, charset, cursor: cursor === undefined ? undefined : cursorJson(cursor) };
    return await calls.accept({ profile, id: `id ${id}`, blob: await writer.finish(), ...source });
  } finally {
    await writer.discard();
  }
}
