import type { VNode } from "preact";
import { JsonInput } from "./code-input.tsx";
import { ListInput, RecordInput } from "./collections.tsx";
import { type FieldProps, lookUp, useForm } from "./form-context.ts";
import { ObjectInput } from "./object-input.tsx";
import { BooleanInput, ChoiceInput, ChoicesInput, DurationInput, NumberInput, TextInput } from "./scalars.tsx";
import { resolve } from "./schema.ts";
import { SecretInput } from "./secret-input.tsx";
import { fit, shapeOf } from "./shape.ts";
import { UnionInput } from "./union-input.tsx";

/** The control for any part of a value. Lists, objects and unions use it for their parts: the one cycle of imports. */
export function Field(given: FieldProps): VNode {
  const { widgets, root } = useForm();
  const field = { ...given, schema: resolve(given.schema, root) };
  // A list's widget is not also that of its items.
  const Widget = typeof field.path.at(-1) === "string" ? lookUp(widgets, field.path) : undefined;
  return Widget ? <Widget {...field} /> : <PlainField {...field} />;
}

/** Deeper parts are written as JSON. */
const DEEPEST_FORM = 10;
const CONTAINERS = ["object", "record", "list", "choices"];

/** The control that the schema alone gives: for a widget that only adds to it. */
export function PlainField(given: FieldProps): VNode {
  const { root } = useForm();
  const field = { ...given, schema: resolve(given.schema, root) };
  const shape = shapeOf(field.schema, root);
  // Controls that cannot show the value would hide it, and then lose it.
  const misfit = CONTAINERS.includes(shape.kind) && field.value != null && fit(field.value, field.schema, root) === 0;
  if (misfit || field.path.length > DEEPEST_FORM) return <JsonInput {...field} />;
  switch (shape.kind) {
    case "text":
      return <TextInput {...field} />;
    case "number":
      return <NumberInput {...field} />;
    case "duration":
      return <DurationInput {...field} />;
    case "boolean":
      return <BooleanInput {...field} />;
    case "secret":
      return <SecretInput {...field} />;
    case "json":
      return <JsonInput {...field} />;
    case "choice":
      return <ChoiceInput {...field} values={shape.values} />;
    case "choices":
      return <ChoicesInput {...field} values={shape.values} />;
    case "list":
      return <ListInput {...field} item={shape.item} />;
    case "record":
      return <RecordInput {...field} item={shape.item} />;
    case "object":
      return <ObjectInput {...field} />;
    case "union":
      return <UnionInput {...field} variants={shape.variants} tag={shape.tag} />;
  }
}
