import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { words } from "../i18n/words.ts";
import { Segments } from "../parts/tabs.tsx";
import { JsonInput } from "./code-input.tsx";
import { PlainField } from "./field.tsx";
import { type Fault, FormContext, type FormOptions, partAt } from "./form-context.ts";
import { resolve, type Schema } from "./schema.ts";
import { shapeOf } from "./shape.ts";
import "./forms.css";

export interface SchemaFormProps extends FormOptions {
  schema: Schema;
  value: unknown;
  onChange(value: unknown): void;
  /** `faultsOf(error)`. */
  faults?: Fault[];
  /** In the place of all the schema's fields: an arrangement of `Properties` and `Field`. */
  children?: ComponentChildren;
}

/** The fields of any JSON Schema. It belongs inside a `<form>`, or an `ActionDialog`. */
export function SchemaForm({ schema, value, onChange, faults = [], children, ...options }: SchemaFormProps): VNode {
  const element = useRef<HTMLDivElement>(null);
  const found = JSON.stringify(faults);
  const judged = useMemo(() => value, [found]);
  // A fault is of the value that was sent, so it goes once its field is changed.
  const standing = faults.filter(({ field }) => {
    const keys = field ? field.split(".") : [];
    return partAt(value, keys) === partAt(judged, keys);
  });
  useEffect(() => {
    if (found !== "[]")
      element.current
        ?.querySelector<HTMLElement>('[aria-invalid="true"], [data-invalid] :is(input, select, button)')
        ?.focus();
  }, [found]);
  return (
    <FormContext.Provider value={{ ...options, root: schema, whole: value, faults: standing }}>
      <div ref={element} class="schema-form stack">
        {children ?? <PlainField schema={schema} path={[]} label="" required value={value} onChange={onChange} />}
      </div>
    </FormContext.Provider>
  );
}

/** Text that cannot be read would be lost with its control, so it must be mended before the view changes. */
export const isReadable = (within: Element | null): boolean =>
  [...(within?.querySelectorAll<HTMLInputElement>("input, textarea") ?? [])].every(
    (control) => !control.validity.customError || control.reportValidity(),
  );

/** A value that can be filled in as a form or written as JSON, such as an activity's input. With no schema, only JSON. */
export function ValueForm({
  label,
  schema = {},
  ...form
}: Omit<SchemaFormProps, "schema"> & { label: string; schema?: Schema }): VNode {
  const element = useRef<HTMLFieldSetElement>(null);
  const [view, setView] = useState<"form" | "json">("form");
  const field = { schema: {}, path: [], label, required: false, value: form.value, onChange: form.onChange };
  const shape = shapeOf(resolve(schema, schema), schema);
  if (shape.kind === "json")
    return (
      <SchemaForm {...form} schema={schema}>
        <JsonInput {...field} />
      </SchemaForm>
    );
  const hasGroup = ["object", "record", "list", "union", "choices"].includes(shape.kind);
  return (
    <fieldset ref={element} class="value-form" aria-label={label}>
      <div class="spread">
        <strong>{label}</strong>
        <Segments
          label={words.view}
          choices={{ form: words.form, json: "JSON" }}
          value={view}
          onChoice={(to) => isReadable(element.current) && setView(to)}
        />
      </div>
      <SchemaForm {...form} schema={schema}>
        {view === "json" ? (
          <JsonInput {...field} />
        ) : (
          <PlainField {...field} schema={schema} required label={hasGroup ? "" : label} />
        )}
      </SchemaForm>
    </fieldset>
  );
}
