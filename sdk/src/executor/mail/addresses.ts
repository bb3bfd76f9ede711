import { domainToASCII } from "node:url";
import addressparser from "nodemailer/lib/addressparser";
import { z } from "zod";
import type { Mailbox } from "./letter.ts";

const LONGEST_TEXT = 32_000;
const LONGEST_NAME = 256;
const ADDRESS = /^([^\s\p{C}@<>()[\]\\,;:"]{1,64})@([\p{L}\p{M}\p{N}_.-]{1,253})$/u;

/** For a header, which a line break would end. */
export const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").trim();

/** In the form in which a server is given it, so that its refusals can be matched. */
function checked({ name = "", address }: { name?: string; address: string }): Mailbox | undefined {
  const [, local, domain = ""] = ADDRESS.exec(address.trim()) ?? [];
  const ascii = domainToASCII(domain);
  if (!local || ascii.split(".").includes("")) return undefined;
  return { name: oneLine(name).slice(0, LONGEST_NAME), address: `${local}@${ascii}` };
}

/** Undefined unless the whole text is addresses, with commas or semicolons between. */
function parse(text: string): Mailbox[] | undefined {
  if (text.length > LONGEST_TEXT || /\p{Cc}/u.test(text.trim())) return undefined;
  const found: Mailbox[] = [];
  let words: string[] = [];
  for (const { name, address } of addressparser(text)) {
    // The comma of `Lee, Ann <ann@example.com>` splits a name.
    if (address === "" && !name.includes("@")) words.push(name);
    else {
      // The parser takes the second of two addresses with only a space between for a name.
      const sound = address && (words.length === 0 || name) && (!name.includes("@") || text.includes(`<${address}>`));
      const mailbox = sound && checked({ name: [...words, name].join(", "), address });
      if (!mailbox) return undefined;
      found.push(mailbox);
      words = [];
    }
  }
  return found.length > 0 && words.length === 0 ? found : undefined;
}

const One = z.union([z.string(), z.object({ name: z.string().optional(), address: z.string() })]);
const EXPECTED = 'an address such as "ann@example.com" or "Ann Lee <ann@example.com>"';

/** One address or many, however they are written. */
export const Mailboxes = z
  .union([One, z.array(One)], `must be ${EXPECTED}, or a list of them`)
  .transform((given, context) =>
    [given].flat().flatMap((each) => {
      const found = typeof each === "string" ? parse(each) : checked(each);
      const text = JSON.stringify((typeof each === "string" ? each : each.address).slice(0, 100));
      if (!found) context.issues.push({ code: "custom", input: each, message: `${text} is not ${EXPECTED}` });
      return found ?? [];
    }),
  );

/** For the settings, where it stays as it was typed. */
export const addressText = z.string().refine((text) => parse(text) !== undefined, `must be ${EXPECTED}`);
