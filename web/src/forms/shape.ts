import { isFields, ownField } from "@millrace/sdk/json";
import { resolve, type Schema } from "./schema.ts";

export interface Variant {
  /** The value of the tag, or else a word for it. */
  name: string;
  schema: Schema;
}

/** Which control a schema gets. */
export type Shape =
  | { kind: "secret" | "boolean" | "number" | "duration" | "text" | "json" }
  | { kind: "choice" | "choices"; values: unknown[] }
  | { kind: "list" | "record"; item: Schema }
  | { kind: "object"; properties: Record<string, Schema>; required: string[] }
  | { kind: "union"; variants: Variant[]; tag?: string };

/** More than this are picked one by one, not ticked. */
const MOST_TICKS = 40;

function valuesOf(schema: Schema): unknown[] | undefined {
  if ("const" in schema) return [schema.const];
  if (!schema.anyOf) return schema.enum;
  const lists = schema.anyOf.map(valuesOf);
  return lists.every(Boolean) ? lists.flat() : undefined;
}

/** As `valuesOf`, and also the whole numbers of a short range, such as months. */
function ticksOf(schema: Schema): unknown[] | undefined {
  const { type, anyOf, minimum = -Infinity, maximum = Infinity } = schema;
  const lists = anyOf?.map(ticksOf);
  if (lists) return lists.every(Boolean) ? lists.flat() : undefined;
  const length = Math.floor(maximum) - Math.ceil(minimum) + 1;
  const short = type === "integer" && length <= MOST_TICKS;
  return valuesOf(schema) ?? (short ? Array.from({ length }, (_, step) => Math.ceil(minimum) + step) : undefined);
}

function unionOf(choices: Schema[], root: Schema): Shape {
  const tagsIn = (choice: Schema, key: string) => valuesOf(resolve(ownField(choice.properties, key), root));
  const tag = Object.keys(choices[0]?.properties ?? {}).find((key) => {
    const tags = choices.flatMap((choice) => tagsIn(choice, key) ?? [undefined]);
    return !tags.includes(undefined) && new Set(tags).size === tags.length;
  });
  const variants = choices.flatMap((schema): Variant[] => {
    if (tag === undefined) return [{ name: nameOf(schema), schema }];
    return (tagsIn(schema, tag) ?? []).map((value) => ({
      name: String(value),
      schema: {
        ...schema,
        properties: { ...schema.properties, [tag]: { const: value } },
        required: [tag, ...(schema.required ?? [])],
      },
    }));
  });
  return { kind: "union", variants, tag };
}

const nameOf = (schema: Schema): string =>
  schema.title ?? valuesOf(schema)?.join(", ") ?? (schema.required?.join(", ") || String(schema.type ?? "JSON"));

function objectOf(schema: Schema, root: Schema): Shape {
  const { properties, required = [], additionalProperties } = schema;
  const item = typeof additionalProperties === "object" ? additionalProperties : {};
  if (properties && (Object.keys(properties).length > 0 || additionalProperties === false))
    return { kind: "object", properties, required };
  const keys = valuesOf(resolve(schema.propertyNames, root));
  if (keys) return { kind: "object", properties: Object.fromEntries(keys.map((key) => [key, item])), required };
  return Object.keys(item).length > 0 ? { kind: "record", item } : { kind: "json" };
}

/** `schema` has been resolved. */
export function shapeOf(schema: Schema, root: Schema): Shape {
  if (schema["x-secret"]) return { kind: "secret" };
  const values = valuesOf(schema);
  if (values) return { kind: "choice", values };
  if (schema.anyOf) return unionOf(schema.anyOf, root);
  switch (schema.type ?? (schema.properties && "object")) {
    case "boolean":
      return { kind: "boolean" };
    case "integer":
    case "number":
      return { kind: "number" };
    case "string":
      return { kind: schema.format === "millrace-duration" ? "duration" : "text" };
    case "array": {
      if (schema.prefixItems || Array.isArray(schema.items)) return { kind: "json" };
      const values = ticksOf(resolve(schema.items, root));
      return values && values.length <= MOST_TICKS
        ? { kind: "choices", values }
        : { kind: "list", item: schema.items ?? {} };
    }
    case "object":
      return objectOf(schema, root);
    default:
      return { kind: "json" };
  }
}

/** What a new value starts as: its default, or its required parts, empty. */
export function blankOf(given: Schema, root: Schema, within: Schema[] = []): unknown {
  const schema = resolve(given, root);
  // A schema that holds itself would have no end.
  const again = within.some((outer) => outer === given || (given.$ref && outer.$ref === given.$ref));
  if (schema.default !== undefined || again) return schema.default;
  const shape = shapeOf(schema, root);
  switch (shape.kind) {
    case "object": {
      const fields = shape.required.map((key) => [
        key,
        blankOf(ownField(shape.properties, key) ?? {}, root, [...within, given]),
      ]);
      return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
    }
    case "union":
      return blankOf(shape.variants[0]?.schema ?? {}, root, [...within, given]);
    case "list":
      return schema.minItems ? [blankOf(shape.item, root, [...within, given])] : [];
    case "choices":
      return [];
    case "record":
      return {};
    case "choice":
      return shape.values[0];
    case "boolean":
      return false;
    case "text":
      return schema.nullable ? null : "";
    default:
      return schema.nullable ? null : undefined;
  }
}

/** How well a value suits a resolved schema: 0 is not at all. It picks a union's variant, and is no check. */
export function fit(value: unknown, schema: Schema, root: Schema): number {
  const shape = shapeOf(schema, root);
  switch (shape.kind) {
    case "choice":
      return shape.values.includes(value) ? 3 : 0;
    case "object": {
      if (!isFields(value)) return 0;
      const known = Object.keys(value).filter((key) => Object.hasOwn(shape.properties, key));
      const fixed = known.map((key) => [key, resolve(shape.properties[key], root)] as const);
      if (fixed.some(([key, field]) => "const" in field && field.const !== value[key])) return 0;
      const missing = shape.required.filter((key) => !known.includes(key));
      return 2 + known.length - missing.length / (missing.length + 1);
    }
    case "record":
      return isFields(value) ? 2 : 0;
    case "list":
    case "choices":
      return Array.isArray(value) ? 2 : 0;
    case "number":
      return typeof value === "number" || typeof value === "bigint" ? 2 : 0;
    case "boolean":
      return typeof value === "boolean" ? 2 : 0;
    case "secret":
      return typeof value === "string" || (isFields(value) && "secret" in value) ? 2 : 0;
    case "text":
    case "duration":
      return typeof value === "string" ? 2 : 0;
    default:
      return 1;
  }
}
