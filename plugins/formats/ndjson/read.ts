import type { FormatReader } from "@millrace/sdk";
import { parseValue } from "../json/value.ts";
import { MAX_RECORD } from "../limits.ts";
import { faulty } from "../record.ts";
import { decode } from "../text/decode.ts";
import { lines } from "../text/lines.ts";
import type { Reading } from "./options.ts";

export const read: FormatReader<Reading>["read"] = async function* (bytes, options, source) {
  for await (const batch of lines(decode(bytes, options, source), MAX_RECORD)) {
    yield batch.map(({ line, text }) => {
      const parsed = parseValue(text);
      if ("value" in parsed) return { line, value: parsed.value };
      const mend =
        line === 1 && /^\s*(\[|\{\s*$)/.test(text) ? ". For JSON over several lines, use the format json" : "";
      return faulty(line, parsed.fault + mend, text);
    });
  }
};
