import type { FormatReader } from "@millrace/sdk";
import { Envelopes, readMessages } from "../edi/read.ts";
import type { Segment, Syntax } from "../edi/segments.ts";
import { decode } from "../text/decode.ts";
import type { Reading } from "./options.ts";
import { hasRepetitions, X12 } from "./standard.ts";

const SYNTAX: Syntax = {
  name: "X12",
  start: "an ISA of 16 elements",
  unsplit: "ISA",
  // ISA has a fixed length, but not every sender pads its elements, so they are counted.
  opening(text) {
    const element = /^ISA([^\w\s])/.exec(text)?.[1];
    const parts = element ? text.split(element) : [];
    const [, component, lineBreak, mark] = /^[\r\n]*(.)([\r\n]*)([^\w\s]?)/.exec(parts[16] ?? "") ?? [];
    const segment = mark || (lineBreak && "\n");
    if (!element || !component || !segment) return undefined;
    const [repetition = "", version] = parts.slice(11, 13).map((part) => part.replace(/[\r\n]/g, ""));
    const repeats = hasRepetitions(version) && /^[^\w\s]$/.test(repetition);
    return { delimiters: { element, component, segment, repetition: repeats ? repetition : undefined }, skip: 0 };
  },
};

/** The delimiters in ISA say nothing of the message. */
function dropDelimiters(segment: Segment): void {
  if (segment.tag !== "ISA") return;
  const { e11: _repetition, e16: _component, ...elements } = segment.elements;
  segment.elements = elements;
}

export const read: FormatReader<Reading>["read"] = (bytes, options, source) =>
  readMessages(decode(bytes, options, source), SYNTAX, new Envelopes(X12, options), dropDelimiters);
