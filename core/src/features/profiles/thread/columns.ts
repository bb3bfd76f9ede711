/** People retype a header in another case, or leave a column out. Neither may quietly change what a mapping gives. */

import { isFields } from "@millrace/sdk/json";
import { compile } from "../../../expressions/expression.ts";
import { nodesOf, type Syntax } from "../../../expressions/syntax.ts";
import { asExpression, type FieldTree, objectTree, partsOf } from "../field-tree.ts";
import type { ProfileSpec } from "../spec.ts";
import type { Entry } from "./entry.ts";
import { dataFault } from "./fault.ts";
import { groupingOf } from "./group.ts";

/** The formats whose every record has the columns of one header. */
const TABLES = ["csv", "xlsx"];

export interface Columns {
  /** Every name that the profile uses. */
  named: Set<string>;
  /** Those that must be columns, each with the profile's field that names it. */
  needed: Map<string, string>;
}

const namesIn = (text: string): string[] =>
  nodesOf(compile(text).ast()).flatMap(({ type, value }) => (type === "name" ? [value as string] : []));

const ARITHMETIC: unknown[] = ["+", "-", "*", "/"];

/** The columns of a plain calculation, which would quietly give nothing without one. */
function operandsIn(node: Syntax | undefined, calculated = false): string[] {
  const within = (inner: (Syntax | undefined)[] = []): string[] => inner.flatMap((each) => operandsIn(each, true));
  if (node?.type === "binary" && ARITHMETIC.includes(node.value)) return within([node.lhs, node.rhs]);
  if (node?.type === "function" && ["number", "round"].includes(node.procedure?.value as string))
    return within(node.arguments);
  if (node?.type === "block" && node.expressions?.length === 1) return operandsIn(node.expressions[0], calculated);
  const [step, further] = node?.steps ?? [];
  return calculated && step?.type === "name" && !further ? [step.value as string] : [];
}

/** Nothing unless the profile reads a table. */
export function columnsOf({ parse, map = {} }: ProfileSpec): Columns | undefined {
  if (!parse || !TABLES.includes(parse.format) || parse.recordTypes) return undefined;
  const named = new Set(map.expression === undefined ? [] : namesIn(asExpression(map.expression)));
  const needed = new Map<string, string>();
  const grouping = parse.groupBy === undefined ? undefined : groupingOf(parse.groupBy);
  for (const name of [...(grouping?.key ?? []), ...(grouping?.header ?? [])]) needed.set(name, "parse.groupBy");
  const parts: FieldTree[] = map.fields ? partsOf(objectTree(map.fields)) : [];
  for (const part of parts) {
    if (part.kind === "expression") for (const name of namesIn(part.text)) named.add(name);
    if (part.kind === "expression")
      for (const name of operandsIn(compile(part.text).ast() as Syntax)) needed.set(name, part.field);
    if (part.kind === "name" && part.name.split(".")[0] !== grouping?.into) needed.set(part.name, part.field);
  }
  for (const name of needed.keys()) named.add(name);
  // The reader has already looked for these, and knows which may be missing.
  for (const column of Array.isArray(parse.columns) ? parse.columns : []) needed.delete(Object(column).name);
  if (grouping) named.delete(grouping.into);
  return { named, needed };
}

const loosely = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

/** By the header's spelling, the profile's. Throws if a column that is needed is not there. */
export function respellings({ named, needed }: Columns, { value, line, record }: Entry): Map<string, string> {
  const header = Object.keys(isFields(value) ? value : {});
  const changes = new Map<string, string>();
  for (const name of named) {
    if (header.includes(name)) continue;
    const [twin, other] = header.filter(
      (each) => loosely(each) === loosely(name) && !named.has(each) && !changes.has(each),
    );
    if (twin !== undefined && other === undefined) changes.set(twin, name);
    else if (needed.has(name)) {
      const columns = header.slice(0, 30).map((each) => JSON.stringify(each.slice(0, 60)));
      const message = `${needed.get(name)} names the column "${name}", which the input does not have. Its columns are: ${columns.join(", ")}`;
      throw dataFault(needed.get(name) === "parse.groupBy" ? "parse" : "map", { record, line }, message);
    }
  }
  return changes;
}

export const respelled = (value: unknown, changes: Map<string, string>): unknown =>
  isFields(value)
    ? Object.fromEntries(Object.entries(value).map(([key, cell]) => [changes.get(key) ?? key, cell]))
    : value;
