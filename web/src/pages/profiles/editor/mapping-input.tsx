import { type Fields, isFields } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { JsonInput } from "../../../forms/code-input.tsx";
import { RecordInput } from "../../../forms/collections.tsx";
import type { FieldProps } from "../../../forms/form-context.ts";
import { Group } from "../../../forms/labelled.tsx";
import { TextInput } from "../../../forms/scalars.tsx";
import { words } from "../../../i18n/words.ts";
import { Segments } from "../../../parts/tabs.tsx";
import { labels, t } from "./texts.ts";

/** Gets it a control of several lines. */
const EXPRESSION = { maxLength: Infinity };

const isList = (value: Fields): boolean =>
  Object.keys(value).length === 2 && typeof value.each === "string" && isFields(value.fields);

function FieldRows(field: FieldProps): VNode {
  const kinds = { [t.addField]: "", [t.addGroup]: {}, [t.addList]: { each: "", fields: {} } };
  return <RecordInput {...field} item={{}} Item={MappedField} kinds={kinds} />;
}

/** Where one field of the result comes from. */
function MappedField(field: FieldProps): VNode {
  const { path, value, onChange } = field;
  if (typeof value === "string") return <TextInput {...field} schema={{ examples: [t.source] }} />;
  if (!isFields(value)) return <JsonInput {...field} />;
  if (!isList(value)) return <FieldRows {...field} />;
  const part = (key: string): FieldProps => ({
    ...field,
    path: [...path, { key }],
    value: value[key],
    onChange: (changed) => onChange({ ...value, [key]: changed }),
  });
  return (
    <Group field={field}>
      <div class="fields">
        <TextInput {...part("each")} label={t.each} />
      </div>
      <div class="unheaded">
        <FieldRows {...part("fields")} />
      </div>
    </Group>
  );
}

const BLANKS = { fields: {}, expression: "", activity: "" };

export function MappingInput(field: FieldProps): VNode {
  const { path, value, onChange } = field;
  // A look at another way must not cost what was typed for this one.
  const typed = useRef<Fields>({ ...BLANKS });
  Object.assign(typed.current, isFields(value) ? value : {});
  const [way = "none", ...others] = isFields(value) ? Object.keys(value) : [];
  if (others.length > 0 || (value !== undefined && !Object.hasOwn(BLANKS, way))) return <JsonInput {...field} />;
  const inner: FieldProps = {
    schema: way === "expression" ? EXPRESSION : {},
    path: [...path, way],
    label: way === "activity" ? words.activity : way === "fields" ? t.fields : labels.expression,
    required: true,
    value: Object(value)[way],
    onChange: (changed) => onChange({ [way]: changed }),
  };
  return (
    <Group field={{ ...field, schema: {}, label: "" }}>
      <Segments
        label={t.mapBy}
        choices={{ none: t.nothing, fields: t.fields, expression: labels.expression, activity: words.activity }}
        value={way as "none" | keyof typeof BLANKS}
        onChoice={(chosen) =>
          chosen !== way && onChange(chosen === "none" ? undefined : { [chosen]: typed.current[chosen] })
        }
      />
      {way === "fields" ? (
        <div class="unheaded mapping">
          <FieldRows {...inner} />
        </div>
      ) : (
        way !== "none" && <TextInput {...inner} />
      )}
    </Group>
  );
}
