import { isFields, ownField } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { Field } from "./field.tsx";
import { type FieldProps, inWords, lookUp, useForm } from "./form-context.ts";
import { Group } from "./labelled.tsx";
import { resolve, withField } from "./schema.ts";
import { blankOf, shapeOf } from "./shape.ts";

interface Props extends Pick<FieldProps, "schema" | "path" | "value" | "onChange"> {
  /** Which fields, in which order. The default is all, and then those of the value that the schema does not know. */
  only?: string[];
  except?: string[];
}

/** The controls for an object's fields. */
export function Properties({ schema, path, value, onChange, only, except = [] }: Props): VNode {
  const { root, labels } = useForm();
  const shape = shapeOf(resolve(schema, root), root);
  const { properties, required } = shape.kind === "object" ? shape : { properties: {}, required: [] as string[] };
  const fields = isFields(value) ? value : {};
  const keys = Object.keys({ ...properties, ...fields }).filter((key) => !except.includes(key));
  return (
    <div class="fields">
      {(only?.filter((key) => keys.includes(key)) ?? keys).map((key) => {
        const field = resolve(ownField(properties, key), root);
        return (
          <Field
            key={key}
            schema={field}
            path={[...path, key]}
            label={lookUp(labels, [...path, key]) ?? field.title ?? inWords(key)}
            required={required.includes(key) && field.default === undefined}
            value={ownField(fields, key)}
            onChange={(changed) => onChange(withField(fields, key, changed))}
          />
        );
      })}
    </div>
  );
}

export function ObjectInput(field: FieldProps): VNode {
  const { root } = useForm();
  const { schema, required, onChange } = field;
  const optional = Boolean(field.label) && (schema.nullable || (!required && schema.default === undefined));
  const onPresent = (present: boolean): void =>
    onChange(present ? (blankOf(schema, root) ?? {}) : required ? null : undefined);
  return (
    <Group field={field} onPresent={optional && onPresent}>
      <Properties {...field} value={field.value ?? schema.default} />
    </Group>
  );
}
