import { DataError } from "@millrace/sdk";
import { MAX_NESTING } from "@millrace/sdk/json";
import { SaxesParser } from "saxes";
import { MAX_RECORD, tooLong } from "../limits.ts";
import type { Encoding } from "../text/decode.ts";

export type Attributes = Record<string, string>;

export interface Visitor {
  open(name: string, attributes: Attributes, line: number): void;
  text?(text: string): void;
  close?(name: string): void;
}

const MAX_ATTRIBUTES = 1000;

export const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

export function declaredEncoding(start: string): Encoding | undefined {
  const label = /^<\?xml\s[^>]*?encoding\s*=\s*["']([^"']+)/.exec(start)?.[1];
  // This text could not have been read if it were true: programs that build XML in a string declare it.
  return label && !/^utf-16/i.test(label) ? { label, origin: "which its XML declaration names" } : undefined;
}

/** Shows a document to a visitor, and yields after each piece of it. The parser reads no DTD, and so fetches nothing. */
export async function* scan(texts: AsyncIterable<string>, visitor: Visitor): AsyncGenerator<void> {
  const parser = new SaxesParser();
  let [depth, attributes, line, written, lastTag] = [0, 0, 1, 0, 0];
  const refuse = (message: string): never => {
    throw new DataError(message, { line: parser.line });
  };

  parser.on("error", ({ message }) => {
    const cause = message.replace(/^\d+:\d+: |\.$/g, "").slice(0, 200);
    if (cause !== "undefined entity") refuse(`it is not well-formed XML: ${cause}`);
    refuse("the XML uses an entity other than its own five, and none is fetched or expanded. Send the text itself");
  });
  parser.on("opentagstart", () => {
    // The parser has read one character past the name, which may be a line break.
    line = parser.column === 0 ? parser.line - 1 : parser.line;
    attributes = 0;
    if (++depth > MAX_NESTING) refuse(`the XML is past the limit of ${MAX_NESTING} levels of nesting`);
  });
  parser.on("attribute", () => {
    if (++attributes > MAX_ATTRIBUTES) refuse(`an element is past the limit of ${MAX_ATTRIBUTES} attributes`);
  });
  parser.on("opentag", (tag) => {
    lastTag = written;
    visitor.open(tag.name, tag.attributes, line);
  });
  parser.on("closetag", (tag) => {
    depth--;
    visitor.close?.(tag.name);
  });
  parser.on("text", (text) => visitor.text?.(text));
  parser.on("cdata", (text) => visitor.text?.(text));

  for await (const text of texts) {
    written += text.length;
    parser.write(text);
    if (written - lastTag > MAX_RECORD)
      throw tooLong("the text between two tags", MAX_RECORD, line, "Send less in one element");
    yield;
  }
  parser.close();
}
