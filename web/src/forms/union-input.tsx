import { isFields, ownField } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { PlainField } from "./field.tsx";
import { type FieldProps, inWords, lookUp, useForm } from "./form-context.ts";
import { Group, Labelled } from "./labelled.tsx";
import { Properties } from "./object-input.tsx";
import { resolve, type Schema } from "./schema.ts";
import { blankOf, fit, type Variant } from "./shape.ts";
import { TYPE_NAMES, t } from "./texts.ts";

/** The new variant's blank, with those fields of the old value that suit it too. */
export function carriedOver(value: unknown, variant: Schema, root: Schema): unknown {
  const blank = blankOf(variant, root);
  if (!isFields(value) || !isFields(blank)) return blank;
  const suits = ([key, kept]: [string, unknown]): boolean => {
    const field = ownField(variant.properties, key);
    return field !== undefined && fit(kept, resolve(field, root), root) > 0;
  };
  return { ...blank, ...Object.fromEntries(Object.entries(value).filter(suits)) };
}

export function UnionInput({ variants, tag, ...field }: FieldProps & { variants: Variant[]; tag?: string }): VNode {
  const { root, labels } = useForm();
  const { schema, path, required, onChange } = field;
  const value = field.value ?? schema.default;
  const [chosen, setChosen] = useState(required && !variants[0]?.schema.properties ? 0 : -1);
  const fits = variants.map((variant) => (value == null ? 0 : fit(value, variant.schema, root)));
  const best = Math.max(...fits);
  // A value that is half typed may suit no variant, or several.
  const index = fits[chosen] === best || best === 0 ? chosen : fits.indexOf(best);
  const variant = variants[index]?.schema;
  const tagPath = tag === undefined ? path : [...path, tag];

  function choose(index: number): void {
    const next = variants[index];
    setChosen(index);
    onChange(next ? carriedOver(value, next.schema, root) : required && schema.nullable ? null : undefined);
  }

  // An entry of a record has its name above it, and the label of the group says the rest.
  const isEntry = typeof path.at(-1) === "object";
  const kind =
    tag === undefined
      ? (lookUp(labels, path, "?") ?? (isEntry ? t.kind : t.kindOf(field.label)))
      : (lookUp(labels, tagPath) ?? inWords(tag));
  const inner = { ...field, value, required: true };
  // A control for the whole value shows the hint and the faults itself.
  const alone = variant ? !variant.properties && !("const" in variant) : value != null;
  return (
    <Group field={alone ? { ...field, schema: {}, path: [...path, "?"] } : field}>
      <div class="fields">
        <Labelled field={{ ...field, schema: {}, path: [...path, tag ?? "?"], label: kind }}>
          {(control) => (
            <select
              {...control}
              onChange={({ currentTarget: select }) => choose(Number(select.selectedOptions[0]?.dataset.index ?? -1))}
            >
              {(!variant || schema.nullable || (!required && schema.default === undefined)) && (
                <option value="" selected={!variant}>
                  –
                </option>
              )}
              {variants.map(({ name }, at) => (
                <option key={name} value={name} data-index={at} selected={at === index}>
                  {lookUp(labels, tagPath, `=${name}`) ??
                    (tag === undefined ? ownField(TYPE_NAMES, name) : undefined) ??
                    name}
                </option>
              ))}
            </select>
          )}
        </Labelled>
        {alone && (
          <PlainField
            key={index}
            {...inner}
            label={isEntry ? t.value : field.label}
            schema={{ description: schema.description, ...variant }}
          />
        )}
        {variant?.properties && (
          <Properties key={index} {...inner} schema={variant} except={tag === undefined ? [] : [tag]} />
        )}
      </div>
    </Group>
  );
}
