import { type Fields, isFields } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { type FieldProps, faultsBelow, keyOf, lookUp, useForm } from "../../../forms/form-context.ts";
import { Group, Labelled } from "../../../forms/labelled.tsx";
import { Properties } from "../../../forms/object-input.tsx";
import { resolve, type Schema } from "../../../forms/schema.ts";
import { SchemaForm } from "../../../forms/schema-form.tsx";
import { blankOf } from "../../../forms/shape.ts";
import { words } from "../../../i18n/words.ts";
import { ColumnsInput } from "./columns-input.tsx";
import { FoldedFields } from "./folded-fields.tsx";
import { optionLabels } from "./option-texts.ts";

/** A channel's receiver or sender, or a format's reader or writer. */
export interface Way {
  name: string;
  description?: string;
  options?: Schema;
  /** Those of the section's own fields that apply with it. */
  own: string[];
}

const USUAL = ["url", "file", "table", "directory", "password", "name", "pattern", "root", "record", "verify"];

const only = (fields: Fields, keep: (key: string) => boolean): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => keep(key)));

interface Props extends FieldProps {
  tag: "channel" | "format";
  ways: Way[];
  /** What it means to choose none, if the section may be left out. */
  none?: string;
}

/** A section of a profile: the choice of a channel or a format, and the form of that one's own schema. */
export function WayInput({ tag, ways, none, ...field }: Props): VNode {
  const { root, faults, labels } = useForm();
  const { path, onChange } = field;
  const part = isFields(field.value) ? field.value : {};
  const chosen = String(part[tag] ?? "");
  const way = ways.find(({ name }) => name === chosen);
  const schema = way?.options ?? {};
  const sectionFields = Object.keys(resolve(field.schema, root).properties ?? {});
  // The hook's `verify` is in both schemas.
  const isOwn = (key: string): boolean => sectionFields.includes(key) && !schema.properties?.[key];
  const [own, options] = [only(part, isOwn), only(part, (key) => !isOwn(key))];

  function choose(name: string): void {
    const next = ways.find((each) => each.name === name);
    const blank = next?.options && blankOf(next.options, next.options);
    onChange(
      name ? { [tag]: name, ...only(own, (key) => Boolean(next?.own.includes(key))), ...Object(blank) } : undefined,
    );
  }

  const label = lookUp(labels, [...path, tag]) ?? words.name;
  return (
    <Group field={{ ...field, schema: {}, label: typeof path.at(-1) === "number" ? field.label : "" }}>
      <div class="fields">
        <Labelled
          field={{ ...field, schema: { description: way?.description }, path: [...path, tag], label, required: !none }}
        >
          {(control) => (
            <select {...control} value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
              {(none || !chosen) && <option value="">{none ?? "–"}</option>}
              {[...new Set([...ways.map(({ name }) => name), chosen])].filter(Boolean).map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          )}
        </Labelled>
        <Properties
          {...field}
          only={Object.keys({ ...Object.fromEntries(way?.own.map((key) => [key, true]) ?? []), ...own }).filter(
            (key) => key !== tag,
          )}
        />
      </div>
      {(way?.options || Object.keys(options).length > 0) && (
        <SchemaForm
          key={`${chosen} ${Boolean(way)}`}
          schema={schema}
          value={options}
          onChange={onChange}
          faults={faultsBelow(faults, path.map(keyOf).join(".")).filter(({ field }) => field !== "")}
          labels={optionLabels}
          widgets={{ columns: ColumnsInput }}
        >
          <FoldedFields
            usual={USUAL}
            path={[]}
            schema={schema}
            value={options}
            onChange={(changed) => onChange({ ...own, ...Object(changed) })}
          />
        </SchemaForm>
      )}
    </Group>
  );
}
