import { createHash } from "node:crypto";
import type { Inbox } from "@millrace/sdk";
import type { ImapFlow } from "imapflow";
import type { Part } from "./attachments.ts";

/** A larger part is fetched twice: once for its id, and once for its backup. */
const LARGEST_HELD = 8 * 2 ** 20;

/** Accepts one part of a mail. Its id comes from the headers and the content, since a server may number its mail anew. */
export async function takePart(
  client: ImapFlow,
  uid: number,
  headers: Buffer,
  given: Part,
  inbox: Inbox,
): Promise<void> {
  const { part, ...described } = given;

  async function* bytes(): AsyncGenerator<Buffer> {
    const { content } = await client.download(String(uid), part, { uid: true, decodeText: false, chunkSize: 2 ** 20 });
    if (!content) throw new Error(`the mail with the UID ${uid} has gone while it was being read`);
    yield* content;
  }

  const hash = createHash("sha256").update(headers).update(`/${part}/`);
  const held: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes()) {
    hash.update(chunk);
    size += chunk.length;
    if (size <= LARGEST_HELD) held.push(chunk);
    inbox.alive();
  }
  await inbox.accept({
    ...described,
    id: hash.digest("base64url"),
    body: size <= LARGEST_HELD ? Buffer.concat(held) : bytes(),
  });
}
