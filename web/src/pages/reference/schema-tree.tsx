import { stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { resolve, type Schema } from "../../forms/schema.ts";
import { Prose } from "../../parts/prose.tsx";

const DEEPEST = 6;

/** As TypeScript would write it, less the fields of objects. */
function typeOf(given: Schema | undefined, root: Schema, depth = 0): string {
  const schema = resolve(given, root);
  if (depth > DEEPEST) return "…";
  const inner = (part?: Schema): string => typeOf(part, root, depth + 1);
  const values = "const" in schema ? [schema.const] : schema.enum;
  const choices = values?.map((value) => stringifyJson(value)) ?? schema.anyOf?.map(inner);
  const plain =
    schema.type === "array"
      ? `Array<${inner(schema.items)}>`
      : (schema.format?.replace("millrace-", "") ?? schema.type ?? "any");
  return [...new Set([...(choices ?? [plain]), ...(schema.nullable ? ["null"] : [])])].join(" | ");
}

/** The fields of a schema, and theirs in turn. */
export function SchemaTree({
  schema: given,
  root = given,
  depth = 0,
}: {
  schema: Schema;
  root?: Schema;
  depth?: number;
}): VNode | null {
  const schema = resolve(given, root);
  if (depth > DEEPEST) return null;
  const below = (part: Schema): VNode => <SchemaTree schema={part} root={root} depth={depth + 1} />;
  const item = schema.items ?? schema.additionalProperties;
  if (schema.anyOf) return <>{schema.anyOf.map(below)}</>;
  if (!schema.properties) return typeof item === "object" ? below(item) : null;
  return (
    <ul class="schema-tree">
      {Object.entries(schema.properties).map(([name, field]) => (
        <li key={name}>
          <code>
            <b>{name}</b>
            {!schema.required?.includes(name) && "?"}: {typeOf(field, root)}
            {field.default !== undefined && ` = ${stringifyJson(field.default)}`}
          </code>{" "}
          <span class="quiet">
            <Prose text={field.description ?? ""} />
          </span>
          {below(field)}
        </li>
      ))}
    </ul>
  );
}
