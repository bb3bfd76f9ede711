import { Document, Scalar, visit } from "yaml";
import { CONTROLS } from "./terminal.ts";

/** A JSON value as YAML that reads back as the same value, once printed. */
export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, scalar) {
      const { value } = scalar;
      // Printing escapes control characters, which YAML undoes only in double quotes. A bare << would merge.
      // And a block of lines would depend on the blank lines that follow the document.
      if (
        typeof value === "string" &&
        (value.search(CONTROLS) >= 0 || value === "<<" || value.includes("\n", value.trimEnd().length))
      ) {
        scalar.type = Scalar.QUOTE_DOUBLE;
      }
      if (Number.isInteger(value) && !Number.isSafeInteger(value)) scalar.format = "EXP";
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).replace(/\n$/, "");
}
