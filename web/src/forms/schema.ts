import { type Fields, isFields, ownField } from "@millrace/sdk/json";

/** As much of JSON Schema as shapes a form. The node checks all of it. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  examples?: unknown[];
  const?: unknown;
  enum?: unknown[];
  format?: string;

  maxLength?: number;
  minimum?: number;
  maximum?: number;
  minItems?: number;
  items?: Schema;
  prefixItems?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  "x-secret"?: boolean;
  /** Set by `resolve`. */
  nullable?: boolean;
}

/** The object with one field changed in its place, or left out if it is undefined. */
export function withField(object: unknown, key: string, value: unknown): Fields {
  const changed = { ...(isFields(object) ? object : {}), [key]: value };
  if (value === undefined) delete changed[key];
  return changed;
}

function target(reference: string, root: Schema): Schema {
  if (!/^#(\/|$)/.test(reference)) return {};
  const keys = reference
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  return keys.reduce<unknown>((part, key) => ownField(Object(part), key), root) ?? {};
}

function both(a: Schema, b: Schema): Schema {
  if (!a.properties || !b.properties) return { ...a, ...b };
  const required = [...(a.required ?? []), ...(b.required ?? [])];
  return { ...a, ...b, properties: { ...a.properties, ...b.properties }, required };
}

/** The schema with no `$ref`, `allOf`, `oneOf` or list of types at its top: a choice is a flat `anyOf`, less null. */
export function resolve(given: Schema | boolean | undefined, root: Schema, within: unknown[] = []): Schema {
  // References may form a loop.
  if (typeof given !== "object" || within.includes(given)) return {};
  const inner = (part: Schema): Schema => resolve(part, root, [...within, given]);
  const { $ref, allOf = [], oneOf, anyOf, ...rest } = given;
  const schema = [...($ref ? [target($ref, root)] : []), ...allOf].map(inner).concat(rest).reduce(both);
  const types = Array.isArray(schema.type) ? schema.type.map((type) => ({ type })) : undefined;
  const listed = (oneOf ?? anyOf ?? types)?.map(inner);
  // "Give `url` or `file`" is a check on the fields, and no choice of forms.
  const onlyChecks = listed?.every((choice) => Object.keys(choice).join() === "required");
  if (!listed || onlyChecks || schema["x-secret"]) return schema;

  const { type, properties, required, ...about } = schema;
  const shared = { ...(!types && type && { type }), ...(properties && { properties, required }) };
  const choices = listed.flatMap((choice) => choice.anyOf ?? choice).filter((choice) => choice.type !== "null");
  const nullable = listed.some((choice) => choice.type === "null" || choice.nullable);
  const [only, ...others] = choices.map((choice) => both(shared, choice));
  return only && others.length > 0 ? { ...about, nullable, anyOf: [only, ...others] } : { ...only, ...about, nullable };
}

/** Descriptions are in English, so in another language a form that has its own hints shows only those. */
export const withoutDescriptions = (schema: Schema): Schema =>
  JSON.parse(
    JSON.stringify(schema, (key, part) => (key === "description" && typeof part === "string" ? undefined : part)),
  );
