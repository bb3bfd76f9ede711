import { isFields } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { ListInput } from "../../../forms/collections.tsx";
import { PlainField } from "../../../forms/field.tsx";
import { type FieldProps, useForm } from "../../../forms/form-context.ts";
import { Group } from "../../../forms/labelled.tsx";
import { resolve } from "../../../forms/schema.ts";
import { FoldedFields } from "./folded-fields.tsx";

/** A column is its name alone, or an object with more. One form serves both. */
function Column(field: FieldProps): VNode {
  const { value, onChange } = field;
  function change(column: unknown): void {
    const { name, ...more } = Object(column);
    onChange(typeof name === "string" && Object.keys(more).length === 0 ? name : column);
  }
  return (
    <Group field={{ ...field, schema: {} }}>
      <FoldedFields {...field} value={isFields(value) ? value : { name: value }} onChange={change} usual={["type"]} />
    </Group>
  );
}

/** A widget for the `columns` of a table's format. Any other list of that name keeps its own controls. */
export function ColumnsInput(field: FieldProps): VNode {
  const { root } = useForm();
  const [name, column, ...others] = resolve(field.schema.items, root).anyOf ?? [];
  const fits = name?.type === "string" && column?.required?.join() === "name" && others.length === 0;
  if (!fits || !Array.isArray(field.value ?? [])) return <PlainField {...field} />;
  return (
    <div class="columns">
      <ListInput {...field} item={column} Item={Column} />
    </div>
  );
}
