import { SECRET_KEYWORD } from "@millrace/sdk";
import { z } from "zod";
import { code, prose, table } from "./markdown.ts";

type Schema = z.core.JSONSchema.BaseSchema;

interface Field {
  path: string;
  type: string;
  absent: string;
  description: string;
  /** The variants that have it, unless all do. */
  only?: string[];
}

/** Stands where a description is missing, for the test to find. */
export const UNDESCRIBED = "(no description)";

const jsonSchemaOf = (schema: z.ZodType): Schema =>
  z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    // zod leaves out the default of whatever is transformed.
    override({ zodSchema: { _zod }, jsonSchema }) {
      if (_zod.def.type === "default") jsonSchema.default ??= _zod.def.defaultValue;
    },
  });

const variantsOf = (schema: Schema): Schema[] =>
  schema[SECRET_KEYWORD] ? [schema] : ((schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ?? [schema]);
const partOf = (part: unknown): Schema => (typeof part === "object" ? (part as Schema) : {});
const propertiesOf = (schema: Schema): [string, Schema][] => Object.entries(schema.properties ?? {}) as never;

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value === "object" && value !== null)
    return `{${Object.entries(value)
      .map(([key, inner]) => `${key}: ${literal(inner)}`)
      .join(", ")}}`;
  return typeof value === "string" && /^[a-z]|^\d+[a-z]/i.test(value) ? value : JSON.stringify(value);
}

function numberType({ type, minimum = Number.NEGATIVE_INFINITY, maximum = Number.POSITIVE_INFINITY }: Schema): string {
  const [from, to] = [minimum, maximum].map((end) => Math.abs(end) < 1e12 && end.toLocaleString("en"));
  return `${type}${from ? ` from ${from}` : ""}${to ? `${from ? "" : " up"} to ${to}` : ""}`;
}

function typeOf(schema: Schema): string {
  const variants = variantsOf(schema);
  if (variants.length > 1) return [...new Set(variants.map(typeOf))].join(", or ");
  if (schema[SECRET_KEYWORD]) return "secret";
  if (schema.format === "millrace-duration") return "duration";
  const values = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  if (values) return values.map((value) => code(literal(value))).join(", ");
  if (Array.isArray(schema.type)) return schema.type.map((type) => typeOf({ type })).join(", or ");
  switch (schema.type) {
    case undefined:
      return "any";
    case "string":
      return schema.format === "date" ? "date" : "text";
    case "integer":
    case "number":
      return numberType(schema);
    case "array":
      return `list of ${within(schema.items)}`;
    case "object":
      return schema.properties ? "object" : `map of ${within(schema.additionalProperties)}`;
    default:
      return schema.type;
  }
}

const within = (part: unknown): string => typeOf(partOf(part)).replace(/^.*, .*$/, "($&)");

/** The objects that a value may be or hold, each with the way to it. */
function objectsIn(schema: Schema, path: string): { path: string; object: Schema }[] {
  return variantsOf(schema).flatMap((variant) => {
    if (variant[SECRET_KEYWORD]) return [];
    if (variant.properties) return [{ path, object: variant }];
    if (variant.type === "array") return objectsIn(partOf(variant.items), `${path}[]`);
    return variant.type === "object" ? objectsIn(partOf(variant.additionalProperties), `${path}.<name>`) : [];
  });
}

/** Lists once what several variants share. */
function merged(variants: [label: string, fields: Field[]][]): Field[] {
  const found = new Map<string, { field: Field; labels: string[] }>();
  for (const [label, fields] of variants)
    for (const field of fields) {
      const key = JSON.stringify(field);
      found.set(key, { field, labels: [...(found.get(key)?.labels ?? []), label] });
    }
  return [...found.values()].map(({ field, labels }) =>
    labels.length === variants.length ? field : { ...field, only: [...labels, ...(field.only ?? [])] },
  );
}

/** A variant goes by the value of its tag, or else by its first field. */
function labelOf(object: Schema): string {
  const [name, first] = propertiesOf(object)[0] ?? ["", {}];
  return String(first.const ?? name);
}

function fieldsBelow(schema: Schema, path: string, listed: Map<string, string>): Field[] {
  const objects = objectsIn(schema, path);
  const [first] = objects;
  if (!first || objects.length === 1) return first ? fieldsOf(first.object, first.path, listed) : [];
  const [tag, tagged] = propertiesOf(first.object)[0] ?? ["", {}];
  const fields = merged(objects.map(({ object, path }) => [labelOf(object), fieldsOf(object, path, new Map(listed))]));
  if (tagged.const === undefined) return fields;
  const type = objects.map(({ object }) => code(labelOf(object))).join(", ");
  const tagField = {
    path: `${first.path}.${tag}`,
    type,
    absent: "required",
    description: "Decides which fields apply",
  };
  return [tagField, ...fields.filter((field) => field.path !== tagField.path)];
}

/** `listed` has the nested shapes that the table has already, so that a second use only points to the first. */
function fieldsOf(object: Schema, parent: string, listed: Map<string, string>): Field[] {
  return propertiesOf(object).flatMap(([name, schema]) => {
    const path = parent ? `${parent}.${name}` : name;
    const shape = JSON.stringify(objectsIn(schema, "").map(({ path, object }) => [path, object.properties]));
    const earlier = listed.get(shape);
    const below = earlier ? [] : fieldsBelow(schema, path, listed);
    if (below.length > 0) listed.set(shape, path);
    const given = schema.default === undefined ? "" : literal(schema.default);
    const absent = object.required?.includes(name) ? "required" : /^(|\{\}|\[\])$/.test(given) ? "" : code(given);
    const type = earlier ? `as ${code(earlier)}` : typeOf(schema);
    return [{ path, type, absent, description: schema.description ?? UNDESCRIBED }, ...below];
  });
}

/** One table for the schemas, of which each goes by a label, such as the two directions of a channel. */
export function fieldTable(schemas: Record<string, unknown>): string {
  const variants = Object.entries(schemas).flatMap(([label, schema]): [string, Field[]][] =>
    schema ? [[label, fieldsBelow(jsonSchemaOf(schema as z.ZodType), "", new Map())]] : [],
  );
  return table(
    ["field", "type", "default", ""],
    merged(variants).map(({ path, only, type, absent, description }) => [
      `${code(path)}${only ? ` *(${only.join(", ")})*` : ""}`,
      type,
      absent,
      prose(description),
    ]),
  );
}
