import { isFields } from "@millrace/sdk/json";

/** `map.fields`, read into a tree. */
export type FieldTree = { field: string } & (
  | { kind: "constant"; value: unknown }
  | { kind: "name"; name: string }
  | { kind: "expression"; text: string }
  | { kind: "object"; entries: [key: string, tree: FieldTree][] }
  | { kind: "list"; items: FieldTree[] }
  | { kind: "each"; of: FieldTree; item: FieldTree }
);

/** `field` is where in the profile `given` stands. */
export function objectTree(given: Record<string, unknown>, field = "map.fields"): FieldTree {
  const entries = Object.entries(given).map(([key, inner]): [string, FieldTree] => [
    key,
    treeOf(inner, `${field}.${key}`),
  ]);
  return { field, kind: "object", entries };
}

function treeOf(given: unknown, field: string): FieldTree {
  if (typeof given === "string") {
    if (given.startsWith("==")) return { field, kind: "constant", value: given.slice(1) };
    return given.startsWith("=") ? { field, kind: "expression", text: given } : { field, kind: "name", name: given };
  }
  if (Array.isArray(given))
    return { field, kind: "list", items: given.map((item, at) => treeOf(item, `${field}.${at}`)) };
  if (!isFields(given)) return { field, kind: "constant", value: given };
  const { each, fields, ...others } = given;
  if (typeof each !== "string" || !isFields(fields) || Object.keys(others).length > 0) return objectTree(given, field);
  return { field, kind: "each", of: treeOf(each, `${field}.each`), item: objectTree(fields, `${field}.fields`) };
}

/** The tree and all below it. */
export function partsOf(tree: FieldTree): FieldTree[] {
  const below = (inner: FieldTree[]): FieldTree[] => [tree, ...inner.flatMap(partsOf)];
  if (tree.kind === "object") return below(tree.entries.map(([, inner]) => inner));
  if (tree.kind === "list") return below(tree.items);
  return below(tree.kind === "each" ? [tree.of, tree.item] : []);
}

/** `map.expression` may leave out the `=`. */
export const asExpression = (text: string): string => (text.startsWith("=") ? text : `=${text}`);
