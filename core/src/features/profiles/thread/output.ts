import { type InputFile, type Output, PermanentError } from "@millrace/sdk";
import { dataFault, inPhase } from "./fault.ts";
import { type Input, streamOf } from "./input.ts";
import { hooked, type Work } from "./work.ts";

export interface Written {
  contentType: string;
  extension: string;
  /** For `{name}`, if what passes through is a file that the input held. */
  name?: string;
}

/** A stream that a hook has used up must not pass for an empty one. */
function once(bytes: InputFile["bytes"]): AsyncIterable<Uint8Array> {
  let isRead = false;
  return {
    [Symbol.asyncIterator]() {
      if (isRead) throw new PermanentError("an afterFormat hook has read the output, so it must return `bytes`");
      isRead = true;
      return streamOf(bytes);
    },
  };
}

/** The output, once the extensions have had their say. `name` is that of what it was made from. */
export async function outputOf(work: Work, written: Output, name = work.source.name): Promise<Output> {
  let output = written;
  for (const [hook, extension, conversion] of hooked(work, "afterFormat")) {
    const given = { ...output, bytes: once(output.bytes) };
    let verdict: Partial<Omit<Output, "bytes"> & Pick<InputFile, "bytes">>;
    try {
      verdict = Object(await extension.afterFormat?.({ ...conversion, source: { ...conversion.source, name } }, given));
    } catch (error) {
      throw inPhase("format", error, {}, `the extension ${hook}: `);
    }
    output = {
      bytes: verdict.bytes ? once(verdict.bytes) : given.bytes,
      extension: verdict.extension ?? output.extension,
      contentType: verdict.contentType ?? output.contentType,
    };
  }
  return output;
}

export function typeOf({ contentType = "application/octet-stream", name }: Omit<InputFile, "bytes">): Written {
  return { contentType, extension: /.\.(\w{1,10})$/.exec(name ?? "")?.[1] ?? "bin" };
}

/** For a profile that does not parse. */
export async function passThrough(
  work: Work,
  { parts }: Input,
  write: (bytes: Uint8Array) => unknown,
): Promise<Written> {
  let written: Written | undefined;
  for await (const part of parts) {
    if (written)
      throw dataFault(
        "parse",
        {},
        "the input holds several files, and with no `parse` only one can pass through. Add `parse`",
      );
    const name = part.file?.split("/").at(-1);
    const { bytes, ...type } = await outputOf(work, { ...typeOf(part), bytes: part.bytes }, name);
    for await (const chunk of bytes) await write(chunk);
    written = { ...type, name };
  }
  if (!written) throw dataFault("parse", {}, "the input holds no file");
  return written;
}
