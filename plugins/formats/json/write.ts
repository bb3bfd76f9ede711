import { DataError, type FormatWriter } from "@millrace/sdk";
import { stringifyJson } from "@millrace/sdk/json";
import { type Document, render } from "../record.ts";
import type { Writing } from "./options.ts";

export const write: FormatWriter<Writing>["write"] = (batches, { indent, single }, target) =>
  render(batches, target, single ? onlyOne((value) => `${stringifyJson(value, indent)}\n`) : array(indent));

function array(indent: number): Document {
  const newLine = indent > 0 ? `\n${" ".repeat(indent)}` : "";
  let count = 0;
  return {
    record(value) {
      const text = indent > 0 ? stringifyJson(value, indent).replaceAll("\n", newLine) : stringifyJson(value);
      return `${count++ === 0 ? "[" : ","}${newLine}${text}`;
    },
    end: () => (count === 0 ? "[]\n" : `${newLine && "\n"}]\n`),
  };
}

/** For the option `single`. */
export function onlyOne(spell: (value: unknown) => string): Document {
  let written = false;
  return {
    record(value) {
      if (written) throw new DataError("format.single allows one record, and there are more. Deliver them per record");
      const text = spell(value);
      written = true;
      return text;
    },
    end() {
      if (written) return "";
      throw new DataError("format.single needs one record, and there is none");
    },
  };
}
