import type { FormatWriter } from "@millrace/sdk";
import type { Fields } from "@millrace/sdk/json";
import type { Delimiters } from "../edi/segments.ts";
import { escaped } from "../edi/spell.ts";
import { demand, type Envelope, interchanges, merged, now } from "../edi/write.ts";
import { quoted, RecordFault, render } from "../record.ts";
import { encoderFor } from "../text/encode.ts";
import type { Writing } from "./options.ts";
import { hasRepetitions, X12 } from "./standard.ts";

const ISA_WIDTHS = [2, 10, 2, 10, 2, 15, 2, 15, 6, 4, 1, 5, 9, 1, 1];
const ISA_DEFAULTS = {
  e1: "00",
  e3: "00",
  senderQualifier: "ZZ",
  receiverQualifier: "ZZ",
  version: "00401",
  acknowledgment: "0",
  usage: "P",
};

/** The functional group of each common type. */
const GROUP_TYPES = new Map(
  "204 SM,210 IM,214 QM,810 IN,820 RA,824 AG,830 PS,832 SC,835 HP,837 HC,846 IB,850 PO,852 PD,855 PR,856 SH,860 PC,862 SS,865 CA,940 OW,945 SW,997 FA,999 FA"
    .split(",")
    .map((pair) => pair.split(" ") as [string, string]),
);

export const write: FormatWriter<Writing>["write"] = (batches, options, target) => {
  const { encode, check } = encoderFor(options.encoding);
  const stamp = now();
  const document = interchanges({
    standard: X12,
    delimitersOf: ({ version }) => ({
      ...options.delimiters,
      ...(!hasRepetitions(version) && { repetition: undefined }),
    }),
    lineEnd: options.lineEnd,
    check,
    complete: (given) => complete(given, options, stamp),
    opening: (elements, delimiters) => [isa(elements, delimiters)],
    reference: (layer, reference) =>
      reference.padStart(layer === X12.interchange ? 9 : layer === X12.message ? 4 : 1, "0"),
  });
  return render(batches, target, document, encode);
};

function complete(given: Envelope, options: Writing, stamp: { date: string; time: string }): Envelope {
  const interchange = merged(ISA_DEFAULTS, stamp, given.interchange, options.interchange);
  const message = merged({ type: options.type }, given.message);
  demand(interchange, "interchange.", "sender", "receiver");
  demand(message, "", "type");
  const { sender, receiver, version, date } = interchange;
  const usual = { type: GROUP_TYPES.get(String(message.type)), sender, receiver, agency: "X", version: `${version}0` };
  const group = merged(usual, stamp, given.group, options.group);
  demand(group, "group.", "type");
  return { interchange: { ...interchange, date: String(date).slice(-6) }, group, message };
}

function isa(elements: Fields, delimiters: Delimiters): string {
  const texts = ISA_WIDTHS.map((width, at) => {
    const key = `e${at + 1}`;
    if (key === "e11") return delimiters.repetition ?? "U";
    const name = `interchange.${X12.interchange.names[key] ?? key}`;
    const text = escaped(elements[key] ?? "", name, delimiters);
    if (text.length > width) throw new RecordFault(`${name}, ${quoted(text)}, is longer than its ${width} characters`);
    return text.padEnd(width);
  });
  return ["ISA", ...texts, delimiters.component].join(delimiters.element);
}
