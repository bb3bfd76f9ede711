import { compile } from "../../expressions/expression.ts";
import { nodesOf } from "../../expressions/syntax.ts";
import { checkSlots } from "../../kernel/jobs/tasks.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal, unknownName, within } from "../../kernel/refusal.ts";
import { asExpression, objectTree, partsOf } from "./field-tree.ts";
import type { ProfileSpec } from "./spec.ts";

/** Refuses a mapping that could not work on any record. */
export function checkMapping(kernel: Kernel, { map = {}, codes = {} }: ProfileSpec, context: string): void {
  const { fields, expression, activity } = map;
  if (expression !== undefined) checkExpression("map.expression", asExpression(expression), Object.keys(codes));
  if (activity !== undefined) checkActivity(kernel, activity, context);
  for (const part of fields ? partsOf(objectTree(fields)) : []) {
    const { field } = part;
    if (part.kind === "expression") checkExpression(field, part.text, Object.keys(codes));
    if (part.kind === "name" && part.name === "")
      throw Refusal.invalid({ field, message: `must name a field. For empty text, write "=''".` });
    if (part.kind === "object" && part.entries.some(([key]) => key === "__proto__"))
      throw Refusal.invalid({ field, message: "cannot have a field named __proto__" });
  }
}

function checkExpression(field: string, text: string, tables: string[]): void {
  checkSlots([[[], text]], field);
  for (const { procedure, arguments: [table] = [] } of nodesOf(compile(text).ast())) {
    if (procedure?.value !== "code" || table?.type !== "string" || tables.includes(table.value as string)) continue;
    const message = `the code table ${unknownName(table.value as string, tables, "Add it under `codes`.")}`;
    throw Refusal.invalid({ field, message });
  }
}

function checkActivity({ catalogue, contexts }: Kernel, activity: string, context: string): void {
  const { privileged } = within("map", () => catalogue.checkActivity(activity));
  contexts.checkActivity(context, activity);
  if (!privileged || contexts.grantsPrivileged(context, activity)) return;
  const message = `${activity} is privileged, and partners' records would be its input. Grant it under \`privileged\` in the context "${context}", or use another.`;
  throw Refusal.invalid({ field: "map.activity", message });
}
