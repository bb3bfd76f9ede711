import type { VNode } from "preact";
import type { FieldProps } from "./form-context.ts";
import { Labelled } from "./labelled.tsx";
import { useDraft } from "./use-draft.ts";

/** As a field of the type `datetime-local` has it. */
export function localText(value: unknown): string {
  const at = new Date(String(value));
  return Number.isNaN(at.getTime())
    ? ""
    : new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** A widget for an instant: it is picked in the viewer's zone, and sent in UTC. */
export function InstantInput(field: FieldProps): VNode {
  const [text, setText] = useDraft(field.value, () => localText(field.value));
  function change(typed: string): void {
    const value = typed ? new Date(typed).toISOString() : undefined;
    setText(typed, value);
    field.onChange(value);
  }
  return (
    <Labelled field={field}>
      {(control) => (
        <input
          {...control}
          type="datetime-local"
          max="9999-12-31T23:59"
          value={text}
          onInput={(event) => change(event.currentTarget.value)}
        />
      )}
    </Labelled>
  );
}
