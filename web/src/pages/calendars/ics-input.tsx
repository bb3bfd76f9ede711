import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { FieldProps } from "../../forms/form-context.ts";
import { Labelled } from "../../forms/labelled.tsx";
import { words } from "../../i18n/words.ts";
import { Button } from "../../parts/buttons.tsx";
import { t } from "./texts.ts";

/** Takes the text of an iCalendar file from the user's disk. */
export function IcsInput(field: FieldProps): VNode {
  const [fault, setFault] = useState<string>();
  const { schema, label, value, onChange } = field;
  async function take(input: HTMLInputElement): Promise<void> {
    const [file] = input.files ?? [];
    if (!file) return;
    const most = schema.maxLength ?? Infinity;
    setFault(file.size > most ? t.tooLarge(most / 1e6) : undefined);
    if (file.size <= most) await file.text().then(onChange, (error: Error) => setFault(error.message));
    // Or the same file, once edited, could not be chosen again.
    input.value = "";
  }
  return (
    <Labelled field={field} fault={fault}>
      {(control) => (
        <div class="ics-input">
          <input {...control} type="file" accept=".ics,text/calendar" onChange={(event) => take(event.currentTarget)} />
          {typeof value === "string" && (
            <>
              <span class="badge succeeded">{t.eventCount(value.match(/^BEGIN:VEVENT/gim)?.length ?? 0)}</span>
              <Button label={words.remove} of={label} onClick={() => onChange(undefined)} />
            </>
          )}
        </div>
      )}
    </Labelled>
  );
}
