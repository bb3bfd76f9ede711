import { createRequire } from "node:module";
import type { RE2JS as Compiled } from "re2js";
import { PermanentError } from "../verdicts.ts";
import { OWN_PREFIX } from "./spare-names.ts";

/** The named groups of a pattern. One that took no part in the match is "". */
export type Groups = Readonly<Record<string, string>>;

export interface NamePattern {
  groupNames: string[];
  /** Nothing, unless the whole name matches. */
  match(name: string): Groups | undefined;
}

/** Which names count. With neither `name` nor `pattern`, all do that are not hidden or named as partial uploads. */
export interface Choice {
  name?: string;
  pattern?: string;
  /** `x.txt` counts only once `x.txt` + this exists, and that file itself never counts. */
  semaphore?: string;
}

const LARGEST = { characters: 1000, instructions: 5000 };
const NO_GROUPS: Groups = Object.freeze({});
const UNFINISHED = /^(?:\.|~\$)|\.(?:tmp|part|partial|filepart|crdownload)$/i;

/** Reads a regular expression for an engine that needs time only in proportion to the name. A fault is a PermanentError. */
export function compilePattern(pattern: string): NamePattern {
  const refusal = (because: string): PermanentError =>
    new PermanentError(`the pattern ${JSON.stringify(pattern.slice(0, 100))} ${because}`);
  if (pattern.length > LARGEST.characters) throw refusal(`is longer than ${LARGEST.characters} characters`);
  // Every job thread offers this module to plugins, and few use a pattern.
  const { RE2JS } = createRequire(import.meta.url)("re2js") as typeof import("re2js");
  let compiled: Compiled;
  try {
    // macOS spells an accent as a character of its own, so both sides are composed.
    compiled = RE2JS.compile(RE2JS.translateRegExp(pattern.normalize()), RE2JS.DOTALL);
  } catch (error) {
    if (/\(\?<?[=!]|\\[1-9k]/.test(pattern)) {
      throw refusal("looks ahead, behind or back at a group, which could take without end. Say what the name has.");
    }
    const hint = pattern.startsWith("*") ? ". It is no wildcard: write .*\\.csv for *.csv" : "";
    throw refusal(`is not a regular expression: ${(error as Error).message.replace(/^.*?: /, "")}${hint}`);
  }
  if (compiled.programSize() > LARGEST.instructions) throw refusal("repeats too much. Write + or * for large counts.");

  const groupNames = Object.keys(compiled.namedGroups());
  return {
    groupNames,
    match(given) {
      const name = given.normalize();
      if (groupNames.length === 0) return compiled.testExact(name) ? NO_GROUPS : undefined;
      const matcher = compiled.matcher(name);
      if (!matcher.matches()) return undefined;
      return Object.fromEntries(groupNames.map((group) => [group, matcher.group(group) ?? ""]));
    },
  };
}

/** Gives the test of a name: its groups if it counts. */
export function chooser({ name, pattern, semaphore }: Choice): (candidate: string) => Groups | undefined {
  const exact = name?.normalize();
  const compiled = pattern === undefined ? undefined : compilePattern(pattern);
  return (candidate) => {
    if (exact !== undefined) return candidate.normalize() === exact ? NO_GROUPS : undefined;
    if (candidate.startsWith(OWN_PREFIX) || (semaphore && candidate.endsWith(semaphore))) return undefined;
    if (compiled) return compiled.match(candidate);
    return UNFINISHED.test(candidate) ? undefined : NO_GROUPS;
  };
}
