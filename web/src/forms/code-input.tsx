import { parseJson, stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import type { FieldProps } from "./form-context.ts";
import { Labelled } from "./labelled.tsx";
import { t } from "./texts.ts";
import { useDraft } from "./use-draft.ts";

export interface Notation {
  name: string;
  write(value: unknown): string;
  read(text: string): unknown;
  unreadable(cause: string): string;
}

const MOST_ROWS = 30;

/** Any value, as text. While the text cannot be read, the value stays as it was and the form cannot be sent. */
export function CodeInput({ notation, ...field }: FieldProps & { notation: Notation }): VNode {
  const [{ text, fault }, setDraft] = useDraft<{ text: string; fault?: string }>(field.value, () => ({
    text: field.value === undefined ? "" : notation.write(field.value),
  }));
  function change(text: string): void {
    try {
      const value = text.trim() ? notation.read(text) : undefined;
      setDraft({ text }, value);
      field.onChange(value);
    } catch (error) {
      setDraft({ text, fault: notation.unreadable((error as Error).message) }, field.value);
    }
  }
  return (
    <Labelled field={field} class="broad" fault={fault}>
      {(control) => (
        <textarea
          {...control}
          ref={(element) => element?.setCustomValidity(fault ?? "")}
          rows={Math.min(text.split("\n", MOST_ROWS).length + 1, MOST_ROWS)}
          spellcheck={false}
          autocapitalize="none"
          placeholder={field.schema.default === undefined ? notation.name : stringifyJson(field.schema.default)}
          value={text}
          onInput={(event) => change(event.currentTarget.value)}
        />
      )}
    </Labelled>
  );
}

const JSON_NOTATION: Notation = {
  name: "JSON",
  write: (value) => stringifyJson(value, 2),
  read: parseJson,
  unreadable: (cause) => t.notJson(cause),
};

export const JsonInput = (field: FieldProps): VNode => <CodeInput {...field} notation={JSON_NOTATION} />;
