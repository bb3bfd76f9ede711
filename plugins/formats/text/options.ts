import { z } from "@millrace/sdk";

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

export const inputEncoding = () =>
  z
    .string()
    .refine(isEncoding, "is not a known encoding. Try utf-8, windows-1252 or iso-8859-1")
    .optional()
    .describe("Such as windows-1252. If unset: the sender's charset, what the input declares, or UTF-8");

export const outputEncoding = () =>
  z
    .enum([
      "utf-8",
      "us-ascii",
      "iso-8859-1",
      "iso-8859-2",
      "iso-8859-15",
      "windows-1250",
      "windows-1251",
      "windows-1252",
    ])
    .default("utf-8")
    .describe("A record with a character that it lacks is refused");

export const lineEnd = () => z.enum(["lf", "crlf"]).describe("What ends a line");
export const LINE_ENDS = { lf: "\n", crlf: "\r\n" };

export const character = () => z.string().length(1);
