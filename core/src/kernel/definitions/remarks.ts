import type { Applied, DefinitionDocument } from "@millrace/sdk/api";
import { placeOf } from "./yaml-documents.ts";

interface Remark {
  level: "error" | "warn" | "info";
  text: string;
}

/** What the author of the files is told of each document that was applied: each fault by itself, at its own line. */
export function remarksOn(documents: DefinitionDocument[], results: Applied[]): Remark[][] {
  return results.map(({ result, message, errors = [], warnings = [] }, index) => {
    const remark = (level: Remark["level"], field: string, text: string): Remark => ({
      level,
      text: [placeOf(documents[index] as DefinitionDocument, field), field, text].filter(Boolean).join(": "),
    });
    if (errors.length > 0) return errors.map(({ field, message }) => remark("error", field, message));
    if (message) return [{ level: result === "kept" ? "info" : "error", text: message }];
    return warnings.map((warning) => remark("warn", "", warning));
  });
}
