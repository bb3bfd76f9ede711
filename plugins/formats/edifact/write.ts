import type { FormatWriter } from "@millrace/sdk";
import { spell } from "../edi/spell.ts";
import { demand, interchanges, merged, now } from "../edi/write.ts";
import { render } from "../record.ts";
import { encoderFor } from "../text/encode.ts";
import { CHARSETS } from "./charsets.ts";
import type { Writing } from "./options.ts";
import { DELIMITERS, EDIFACT } from "./standard.ts";

export const write: FormatWriter<Writing>["write"] = (batches, options, target) => {
  const { syntax, syntaxVersion = syntax === "UNOW" ? 4 : 3, type, version, release, lineEnd } = options;
  const { encode, check } = encoderFor(CHARSETS.get(syntax) as string, "format.syntax");
  const delimiters = { ...DELIMITERS, repetition: syntaxVersion === 4 ? "*" : undefined };
  const stamp = now();

  const document = interchanges({
    standard: EDIFACT,
    delimitersOf: () => delimiters,
    lineEnd,
    check,
    complete(given) {
      const interchange = merged(stamp, given.interchange, options.interchange, { syntax, syntaxVersion });
      const message = merged({ version: "D", release: "96A", agency: "UN" }, { type, version, release }, given.message);
      demand(interchange, "interchange.", "sender", "receiver");
      demand(message, "", "type");
      // Only version 4 writes the century.
      const date =
        syntaxVersion === 4 ? String(interchange.date).padStart(8, "20") : String(interchange.date).slice(-6);
      return { interchange: { ...interchange, date }, group: given.group, message };
    },
    opening: (fields) => [`UNA:+.?${delimiters.repetition ?? " "}`, spell({ tag: "UNB", fields }, delimiters)],
    reference: (_layer, reference) => reference,
  });
  return render(batches, target, document, encode);
};
