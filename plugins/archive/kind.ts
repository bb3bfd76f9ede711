const SIGNATURES = { gzip: /^1f8b08/, zip: /^504b(?:0304|0506|0708|3030)/ };

/** By the first bytes, whatever the name says. */
export async function kindOf(bytes: AsyncIterable<Uint8Array>): Promise<"gzip" | "zip" | undefined> {
  let start = "";
  for await (const chunk of bytes) {
    start += Buffer.from(chunk.subarray(0, 4)).toString("hex");
    if (start.length >= 8) break;
  }
  return (["gzip", "zip"] as const).find((kind) => SIGNATURES[kind].test(start));
}
