/** Answers whose bytes are a partner's. No browser may show them as a page of ours. */
import { readBlob } from "../../../blobs/reader.ts";
import type { BlobContent, Shelf } from "../../../blobs/shelf.ts";

const OCTETS = "application/octet-stream";
const INERT = {
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "content-security-policy": "sandbox; default-src 'none'",
};

function attachment(name: string): string {
  const plain = name.replace(/[^\w.()+-]/g, "_");
  const exact = encodeURIComponent(name.replace(/[\p{Cs}\p{Cc}/\\]/gu, "_")).replace(
    /['()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
  return `attachment; filename="${plain}"; filename*=UTF-8''${exact}`;
}

export function bytesAnswer(
  shelf: Shelf,
  blob: BlobContent,
  { name, contentType = OCTETS }: { name: string; contentType?: string },
  more?: Record<string, string>,
): Response {
  const headers = {
    ...INERT,
    ...more,
    "content-type": /^[ -~]+$/.test(contentType) ? contentType : OCTETS,
    "content-length": String(blob.size),
    "content-disposition": attachment(name),
  };
  if ("content" in blob) return new Response(Buffer.from(blob.content, "base64"), { headers });
  const chunks = readBlob(shelf, blob);
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const { done, value } = await chunks.next();
      if (done) stream.close();
      else stream.enqueue(value);
    },
  });
  return new Response(body, { headers });
}
