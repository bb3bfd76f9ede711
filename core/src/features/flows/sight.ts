/** Works out from an expression's syntax what it can read, so that a job fetches no more than that. */

import { compile } from "../../expressions/expression.ts";
import type { Syntax } from "../../expressions/syntax.ts";

export interface Reads {
  /** The first names of its paths, such as `parameters`. */
  roots: Set<string>;
  /** The steps that it names. */
  steps: Set<string>;
  /** It reads `steps` in a way that names none. */
  anyStep: boolean;
  /** It takes its whole scope, as `$` and `**` do. */
  everything: boolean;
}

/** With fewer arguments than this, a function takes the context for its first. These can take an object. */
const ARGUMENTS = new Map(
  Object.entries({ string: 1, boolean: 1, not: 1, keys: 1, spread: 1, clone: 1, lookup: 2, sift: 2, each: 2 }),
);
/** The parts of a node that are evaluated over its result, and not over its context. */
const OVER_RESULT = ["predicate", "stages", "group", "terms", "pattern", "update", "delete"];

const isBare = (node: Syntax): boolean => !node.tuple && OVER_RESULT.every((key) => !node[key]);

/** Throws if the text is not JSONata. */
export function readsOf(text: string): Reads {
  const reads: Reads = { roots: new Set(), steps: new Set(), anyStep: false, everything: false };

  function walk(part: unknown, atRoot: boolean): void {
    if (typeof part !== "object" || part === null) return;
    const node = part as Syntax;
    if (takesScope(node, atRoot)) reads.everything = true;
    for (const [key, inner] of Object.entries(node)) {
      if (node.type === "path" && key === "steps") walkPath(inner as Syntax[], atRoot);
      else walk(inner, atRoot && !OVER_RESULT.includes(key));
    }
  }

  function walkPath(path: Syntax[], atRoot: boolean): void {
    const [first, second, ...rest] = path as [Syntax, ...Syntax[]];
    if (second && isRoot(first, atRoot) && isBare(first)) walkPath([second, ...rest], true);
    else {
      if (atRoot && first.type === "name") {
        reads.roots.add(first.value as string);
        if (first.value === "steps" && isBare(first) && second?.type === "name")
          reads.steps.add(second.value as string);
        else if (first.value === "steps") reads.anyStep = true;
      }
      // After `@`, the path goes on from where it was.
      if (atRoot && first.focus) reads.everything = true;
      for (const step of path) walk(step, atRoot && step === first);
    }
  }

  walk(compile(text).ast(), true);
  return reads;
}

const isRoot = ({ type, value }: Syntax, atRoot: boolean): boolean =>
  type === "variable" && (value === "$" || (value === "" && atRoot));

function takesScope(node: Syntax, atRoot: boolean): boolean {
  const { type, value, procedure } = node;
  if (isRoot(node, atRoot) || type === "parent" || (type === "variable" && value === "eval")) return true;
  if (type === "function")
    return atRoot && (node.arguments?.length ?? 0) < (ARGUMENTS.get(procedure?.value as string) ?? 0);
  return atRoot && (type === "wildcard" || type === "descendant");
}
