import { z } from "zod";
import { PermanentError } from "./verdicts.ts";

/** What `{jobId}` and its like stand for in a sender's options. All but the first two may come from a partner. */
export interface Placeholders {
  jobId: string;
  profile: string;
  /** The input's file name, if it had one. `{stem}` is that without its extension. */
  name?: string;
  /** That of the output, without the dot. */
  extension: string;
  /** When the input came, in ISO 8601 and UTC. It gives `{date}`, as 20270105, and `{time}`, as 093000. */
  receivedAt: string;
  /** With `per: record`, the record's number from 1. */
  index?: number;
  /** With `per: record`, the mapped record: `{record.customer.id}`. */
  record?: unknown;
}

const KNOWN = ["jobId", "profile", "name", "stem", "extension", "date", "time", "index"];
const TEMPLATE = new RegExp(`^(?:[^{}]|\\{(?:${KNOWN.join("|")}|record\\.[^{}]+)\\})*$`);
export const LONGEST_NAME_BYTES = 255;

/** The schema of an option that may hold placeholders. */
export const template = (): z.ZodString =>
  z
    .string()
    .max(4096)
    .regex(TEMPLATE, `may have braces only around ${KNOWN.join(", ")} or record.<field>`);

function lookUp(placeholder: string, values: Placeholders): unknown {
  const [first = "", ...path] = placeholder.split(".");
  const derived = {
    stem: values.name?.replace(/(?<=.)\.[^.]*$/s, ""),
    date: values.receivedAt.slice(0, 10).replaceAll("-", ""),
    time: values.receivedAt.slice(11, 19).replaceAll(":", ""),
  };
  return [first, ...path].reduce<unknown>(
    (holder, key) => (Object.hasOwn(Object(holder), key) ? Object(holder)[key] : undefined),
    { ...values, ...derived },
  );
}

function textOf(placeholder: string, values: Placeholders): string {
  const value = lookUp(placeholder, values);
  const text = value === undefined || value === null || Array.isArray(value) ? "" : String(value);
  if (text !== "" && text !== "[object Object]") return text;
  let because = "the record has no text or number there";
  if (/^(?:name|stem)$/.test(placeholder)) because = "the input came without a file name. Use {jobId}";
  else if (values.index === undefined) because = "it needs `per: record`";
  throw new PermanentError(`{${placeholder}} cannot be filled: ${because}`);
}

/** Fills the placeholders, each value through `encode`. By default that only takes out line breaks and their like. */
export function fillText(
  text: string,
  values: Placeholders,
  encode = (value: string): string => value.replace(/\p{Cc}/gu, " "),
): string {
  return text.replace(/\{([^{}]+)\}/g, (_, placeholder: string) => encode(textOf(placeholder, values)));
}

const percent = (character: string): string =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;

/**
 * Fills a relative path. A value adds no folder and hides no file: its slashes, control characters and leading dot
 * become `%2F` and the like.
 *
 * @example
 * fillName("{date}/{name}", { ...values, name: "../x" }); // "20270105/%2E.%2Fx"
 */
export function fillName(text: string, values: Placeholders): string {
  const name = fillText(text, values, (value) => value.replace(/^\.|[/\\\p{Cc}]/gu, percent));
  for (const part of name.split("/")) {
    if (/^\.{0,2}$/.test(part)) throw new PermanentError(`${JSON.stringify(name)} is not a name inside the folder`);
    if (new TextEncoder().encode(part).length > LONGEST_NAME_BYTES) {
      throw new PermanentError(`"${text}" gives a name of over ${LONGEST_NAME_BYTES} bytes: ${part.slice(0, 60)}…`);
    }
  }
  return name;
}

/** Fills a URL's path and query. A value cannot change its host, nor climb its path. */
export function fillUrl(text: string, values: Placeholders): URL {
  if (!/^[^{]+?:\/\/[^{/?#]+(?:[/?#]|$)/.test(text)) {
    throw new PermanentError(`the host of ${text} must be fixed: placeholders go in the path and the query`);
  }
  // A lone surrogate would make encodeURIComponent throw.
  const filled = fillText(text, values, (value) => encodeURIComponent(value.replace(/\p{Cs}/gu, "\uFFFD")));
  if (/\/(?:\.|%2e){1,2}(?:\/|$)/i.test(filled.replace(/[?#].*/s, ""))) {
    throw new PermanentError(`a value for ${text} is "." or "..", which would lead to another path`);
  }
  return new URL(filled);
}
