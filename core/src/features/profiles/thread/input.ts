import { dataFault, inPhase } from "./fault.ts";
import { hooked, type Work } from "./work.ts";

export async function* streamOf(bytes: Uint8Array | AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  if (bytes instanceof Uint8Array) yield bytes;
  else yield* bytes;
}

/** The bytes to read, once the extensions have had their say. `open` reads the input from its start. */
export async function inputOf(
  work: Work,
  open: () => AsyncIterable<Uint8Array>,
): Promise<{ bytes: AsyncIterable<Uint8Array>; changed: boolean }> {
  const { meter } = work;
  async function* counted(): AsyncGenerator<Uint8Array> {
    meter.counts.bytesRead = 0;
    for await (const chunk of open()) {
      meter.counts.bytesRead += chunk.length;
      yield chunk;
    }
  }
  let changed: AsyncIterable<Uint8Array> | undefined;
  // A hook may look at the bytes and leave them as they are.
  const bytes = (): AsyncIterable<Uint8Array> => changed ?? { [Symbol.asyncIterator]: counted };

  meter.enter("parse");
  for (const [name, extension, conversion] of hooked(work, "beforeParse")) {
    let verdict: { veto?: string; bytes?: Uint8Array | AsyncIterable<Uint8Array> };
    try {
      verdict = Object(await extension.beforeParse?.(conversion, bytes()));
    } catch (error) {
      throw inPhase("parse", error, {}, `the extension ${name}: `);
    }
    if (verdict.veto !== undefined) throw dataFault("parse", {}, `vetoed by ${name}: ${verdict.veto}`);
    const given = verdict.bytes;
    if (given) changed = { [Symbol.asyncIterator]: () => streamOf(given) };
  }
  return { bytes: bytes(), changed: changed !== undefined };
}
