import { parseJson, stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { withDecimalPoint } from "./decimal-comma.ts";
import { type FieldProps, lookUp, useForm } from "./form-context.ts";
import { Group, Labelled } from "./labelled.tsx";
import { SuggestingInput } from "./suggesting-input.tsx";
import { t } from "./texts.ts";
import { useDraft } from "./use-draft.ts";

const asText = (value: unknown): string =>
  value == null ? "" : typeof value === "string" ? value : stringifyJson(value);

const placeholderOf = ({ schema }: FieldProps): string => asText(schema.default ?? schema.examples?.[0]);

/** What an emptied field becomes. */
const nothing = ({ schema, required }: FieldProps): null | undefined =>
  required && schema.nullable ? null : undefined;

/** A one-line control would drop the line breaks of a long text. */
const LONGEST_LINE = 5000;

export function TextInput(field: FieldProps): VNode {
  const { schema, path, value, required, onChange } = field;
  const suggest = lookUp(useForm().suggestions, path);
  const text = asText(value);
  const [hadLines, setHadLines] = useState(false);
  const long = hadLines || text.includes("\n") || (schema.maxLength ?? 0) > LONGEST_LINE;
  const onText = (typed: string): void => {
    setHadLines(long);
    onChange(typed || (required && !schema.nullable ? "" : nothing(field)));
  };
  return (
    <Labelled field={field} class={long ? "broad" : undefined}>
      {(control) =>
        long ? (
          <textarea
            {...control}
            rows={4}
            spellcheck={false}
            value={text}
            onInput={(event) => onText(event.currentTarget.value)}
          />
        ) : (
          <SuggestingInput
            {...control}
            value={text}
            placeholder={placeholderOf(field)}
            suggest={suggest}
            onText={onText}
          />
        )
      }
    </Labelled>
  );
}

/** What is not a number goes to the node as text, to be refused there or taken as an expression. */
function readNumber(text: string): unknown {
  const [, sign, whole, rest] =
    /^\s*(-?)0*(\d{1,1000}?)((?:\.\d+)?(?:e[-+]?\d{1,2})?)\s*$/i.exec(withDecimalPoint(text)) ?? [];
  return whole ? parseJson(`${sign}${whole}${rest}`) : text;
}

export function NumberInput(field: FieldProps): VNode {
  const [text, setText] = useDraft(field.value, () => asText(field.value));
  function onText(typed: string): void {
    const value = typed.trim() ? readNumber(typed) : nothing(field);
    setText(typed, value);
    field.onChange(value);
  }
  return (
    <Labelled field={field}>
      {(control) => <SuggestingInput {...control} value={text} placeholder={placeholderOf(field)} onText={onText} />}
    </Labelled>
  );
}

const UNITS = { ms: "ms", s: "s", m: "min", h: "h", d: "d" };
const partsOf = (duration: string): (string | undefined)[] => /^([\d.]+)(ms|s|m|h|d)$/.exec(duration)?.slice(1) ?? [];

export function DurationInput(field: FieldProps): VNode {
  const [amount, given] = partsOf(asText(field.value));
  const [usualAmount, usualUnit = "m"] = partsOf(asText(field.schema.default));
  const [chosen, setChosen] = useState(given ?? usualUnit);
  const unit = given ?? chosen;
  const [text, setText] = useDraft(field.value, () => amount ?? asText(field.value));
  function change(typed: string, unit: string): void {
    const read = withDecimalPoint(typed);
    const value = /^[\d.]+$/.test(read) ? read + unit : read || nothing(field);
    setChosen(unit);
    setText(typed, value);
    field.onChange(value);
  }
  return (
    <Labelled field={field}>
      {(control) => (
        <div class="joined">
          <SuggestingInput
            {...control}
            value={text}
            placeholder={unit === usualUnit ? usualAmount : undefined}
            onText={(typed) => change(typed, unit)}
          />
          <select
            aria-label={t.unitOf(field.label)}
            value={unit}
            onChange={(event) => change(amount ?? text, event.currentTarget.value)}
          >
            {Object.entries(UNITS).map(([value, symbol]) => (
              <option key={value} value={value}>
                {symbol}
              </option>
            ))}
          </select>
        </div>
      )}
    </Labelled>
  );
}

export function BooleanInput(field: FieldProps): VNode {
  // An empty checkbox would claim "no" of a field whose absence may mean yes.
  if (field.schema.nullable || (!field.required && field.schema.default === undefined))
    return <ChoiceInput {...field} values={[true, false]} />;
  const checked = (field.value ?? field.schema.default) === true;
  return (
    <Labelled field={field} class="tick">
      {(control) => <input {...control} type="checkbox" checked={checked} onChange={() => field.onChange(!checked)} />}
    </Labelled>
  );
}

function useChoiceLabel({ path }: FieldProps): (value: unknown) => string {
  const { labels } = useForm();
  return (value) =>
    lookUp(labels, path, `=${asText(value)}`) ?? (typeof value === "boolean" ? t[value ? "yes" : "no"] : asText(value));
}

export function ChoiceInput({ values, ...field }: FieldProps & { values: unknown[] }): VNode {
  const labelOf = useChoiceLabel(field);
  const current = field.value ?? field.schema.default;
  const offered = [...new Set([...values, current])].filter((value) => value != null);
  const mayBeEmpty =
    current == null || field.schema.nullable || (!field.required && field.schema.default === undefined);
  const choose = (text: string): void =>
    field.onChange(offered.find((value) => asText(value) === text) ?? nothing(field));
  return (
    <Labelled field={field}>
      {(control) => (
        <select {...control} value={asText(current)} onChange={(event) => choose(event.currentTarget.value)}>
          {mayBeEmpty && <option value="">–</option>}
          {offered.map((value) => (
            <option key={asText(value)} value={asText(value)}>
              {labelOf(value)}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

/** A list of values from a short set, as a checkbox for each. */
export function ChoicesInput({ values, ...field }: FieldProps & { values: unknown[] }): VNode {
  const labelOf = useChoiceLabel(field);
  const given = field.value ?? field.schema.default;
  const ticked: unknown[] = Array.isArray(given) ? given : [];
  const offered = [...new Set([...values, ...ticked])];
  function toggle(toggled: unknown): void {
    const next = offered.filter((value) => ticked.includes(value) !== (value === toggled));
    field.onChange(next.length > 0 || field.required || field.schema.default !== undefined ? next : undefined);
  }
  return (
    <Group field={field} whole>
      <div class="ticks">
        {offered.map((value) => (
          <label key={asText(value)} class="check">
            <input type="checkbox" checked={ticked.includes(value)} onChange={() => toggle(value)} />
            {labelOf(value)}
          </label>
        ))}
      </div>
    </Group>
  );
}
