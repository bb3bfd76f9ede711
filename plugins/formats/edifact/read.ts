import { DataError, type FormatReader } from "@millrace/sdk";
import { Envelopes, readMessages } from "../edi/read.ts";
import type { Segment, Syntax } from "../edi/segments.ts";
import { decode, type Encoding } from "../text/decode.ts";
import { CHARSETS } from "./charsets.ts";
import type { Reading } from "./options.ts";
import { DELIMITERS, EDIFACT } from "./standard.ts";

const SYNTAX: Syntax = {
  name: "EDIFACT",
  start: "UNA, UNB or UNH",
  opening(text, told, first) {
    if (text.startsWith("UNA") && text.length >= 9) {
      const [component = "", element = "", decimal, release, repetition, segment = ""] = text.slice(3, 9);
      const used = (mark: string | undefined): string | undefined => (mark === " " ? undefined : mark);
      const delimiters = { component, element, decimal, release: used(release), repetition: used(repetition), segment };
      return { delimiters, skip: 9 };
    }
    if (!text.startsWith("UNB") && !(first && text.startsWith("UNH"))) return undefined;
    const delimiters = told ?? { ...DELIMITERS, repetition: "*" };
    // Before version 4, an asterisk is text.
    return { delimiters: /^UNB.\w{4}.4/.test(text) ? delimiters : { ...delimiters, repetition: undefined }, skip: 0 };
  },
};

/** Where the common segments have a number, which may be written with a decimal comma. */
const NUMBERS = new Map(
  Object.entries({
    QTY: "e1_2",
    PRI: "e1_2",
    MOA: "e1_2",
    PCD: "e1_2",
    RTE: "e1_2",
    CNT: "e1_2",
    MEA: "e3_2",
    TAX: "e5_4",
    CUX: "e3",
  }),
);

export const read: FormatReader<Reading>["read"] = (bytes, options, source) => {
  let declared: string | undefined;
  let otherSyntax: string | undefined;

  function declaration(start: string): Encoding | undefined {
    const syntax = /UNB.(UNO[A-Z])/.exec(start)?.[1] ?? "";
    declared = CHARSETS.get(syntax);
    return declared ? { label: declared, origin: `which its UNB declares with ${syntax}` } : undefined;
  }

  function prepare({ tag, elements, text, line }: Segment): void {
    if (tag === "UNB") otherSyntax = declared && CHARSETS.get(elements.e1 ?? "") !== declared ? elements.e1 : undefined;
    if (otherSyntax && /\P{ASCII}/u.test(text)) {
      throw new DataError("the interchanges declare different character sets. Set parse.encoding, or send each alone", {
        line,
      });
    }
    const key = NUMBERS.get(tag);
    const number = key && elements[key];
    if (number && /^-?\d*,\d+$/.test(number)) elements[key] = number.replace(/^(-?),/, "$10,").replace(",", ".");
  }

  return readMessages(decode(bytes, options, source, declaration), SYNTAX, new Envelopes(EDIFACT, options), prepare);
};
