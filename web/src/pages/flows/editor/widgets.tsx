import type { VNode } from "preact";
import { JsonInput } from "../../../forms/code-input.tsx";
import { PlainField } from "../../../forms/field.tsx";
import { type FieldProps, keyOf, partAt, useForm } from "../../../forms/form-context.ts";
import { ChoiceInput, TextInput } from "../../../forms/scalars.tsx";
import { TaskInput } from "../task-input.tsx";

/** Checkboxes for the other steps, while those are few. */
function AfterInput(field: FieldProps): VNode | null {
  const own = field.path.map(keyOf).at(-2);
  const others = Object.keys(Object(partAt(useForm().whole, ["steps"]))).filter((name) => name !== own);
  if (others.length === 0 && !Object(field.value).length) return null;
  return <PlainField {...field} schema={{ ...field.schema, items: { enum: others } }} />;
}

/** It is nearly always an expression, and so a text. */
function ExpressionInput(field: FieldProps): VNode {
  const plain = { ...field, schema: {} };
  if (typeof field.value === "boolean") return <ChoiceInput {...plain} values={[true, false]} />;
  return typeof (field.value ?? "") === "string" ? <TextInput {...plain} /> : <JsonInput {...plain} />;
}

/** A parameter's default has the control of the parameter's type. */
function DefaultInput(field: FieldProps): VNode {
  const type = partAt(useForm().whole, [...field.path.slice(0, -1).map(keyOf), "type"]);
  const isScalar = typeof type === "string" && type !== "array" && type !== "object";
  return <PlainField {...field} schema={isScalar ? { type } : {}} />;
}

export const FLOW_WIDGETS = {
  "parameters.default": DefaultInput,
  "steps.after": AfterInput,
  "steps.when": ExpressionInput,
  "steps.forEach": ExpressionInput,
  "steps.input": TaskInput,
};
