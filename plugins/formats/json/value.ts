import { checkBreadth, checkNesting, JsonLimitError, parseExactJson } from "@millrace/sdk/json";

/** Why JSON was refused, and at which character if that is known. */
export interface JsonFault {
  fault: string;
  at?: number;
}

export function parseValue(text: string): { value: unknown } | JsonFault {
  try {
    checkNesting(text);
    checkBreadth(text);
    return { value: parseExactJson(text) };
  } catch (error) {
    if (error instanceof JsonLimitError) return { fault: `${error.message}, which is past the limit` };
    if (!(error instanceof SyntaxError)) throw error;
    const [position = "", at] = /(?: in JSON)? at position (\d+).*/.exec(error.message) ?? [];
    const cause = error.message.replace(position, "").replace(" is not valid JSON", "");
    return { fault: `it is not valid JSON: ${cause.replace(/\p{Cc}+/gu, " ")}`, at: at ? Number(at) : undefined };
  }
}
