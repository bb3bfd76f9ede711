import { isFields } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useMay } from "../shell/me.ts";
import type { FieldProps } from "./form-context.ts";
import { Labelled } from "./labelled.tsx";
import { namesAt, SuggestingInput } from "./suggesting-input.tsx";
import { t } from "./texts.ts";

/** The name of a stored secret, or a value, which the node then stores. */
export function SecretInput(field: FieldProps): VNode {
  const { value, onChange } = field;
  const listsSecrets = useMay("administer");
  const [chosen, setChosen] = useState(isFields(value) ? "stored" : "typed");
  const way = isFields(value) ? "stored" : value ? "typed" : chosen;
  function choose(way: string): void {
    setChosen(way);
    onChange(undefined);
  }
  function change(given: unknown): void {
    setChosen(way);
    onChange(given || undefined);
  }
  return (
    <Labelled field={field} class="broad">
      {(control) => (
        <div class="joined">
          {way === "stored" ? (
            <SuggestingInput
              {...control}
              value={isFields(value) ? String(value.secret) : ""}
              suggest={listsSecrets ? namesAt("/secrets") : undefined}
              onText={(secret) => change(secret && { secret })}
            />
          ) : (
            // A password field would drop the line breaks of a pasted key.
            <textarea
              {...control}
              class="masked"
              rows={1}
              autocomplete="off"
              spellcheck={false}
              value={String(value ?? "")}
              onInput={(event) => change(event.currentTarget.value)}
            />
          )}
          <select
            aria-label={t.kindOf(field.label)}
            value={way}
            onChange={(event) => choose(event.currentTarget.value)}
          >
            <option value="typed">{t.typed}</option>
            <option value="stored">{t.stored}</option>
          </select>
        </div>
      )}
    </Labelled>
  );
}
