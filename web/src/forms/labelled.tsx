import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import { Prose } from "../parts/prose.tsx";
import { type FieldProps, keyOf, lookUp, type Path, useForm } from "./form-context.ts";

/** What the node found wrong at a path. A field that has no controls for its parts also takes their faults. */
export function useFaults(path: Path, withParts: boolean): string[] {
  const at = path.map(keyOf).join(".");
  return useForm().faults.flatMap(({ field, message }) => {
    if (field === at) return message;
    if (!withParts || (at && !field.startsWith(`${at}.`))) return [];
    return `${field.slice(at ? at.length + 1 : 0)}: ${message}`;
  });
}

function Notes({ id, field, faults }: { id: string; field: FieldProps; faults: string[] }): VNode {
  const { hints } = useForm();
  const item = typeof field.path.at(-1) !== "string";
  const hint = (item ? undefined : lookUp(hints, field.path)) ?? field.schema.description;
  return (
    <div id={id} class="notes">
      {faults.map((fault) => (
        <p key={fault} class="error-text">
          {fault}
        </p>
      ))}
      {hint && (
        <p class="quiet">
          <Prose text={hint} />
        </p>
      )}
    </div>
  );
}

export interface ControlAttributes {
  id: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
  "aria-required": boolean;
}

interface Props {
  field: FieldProps;
  /** `broad` takes the whole row; `tick` has its label after a checkbox. */
  class?: "broad" | "tick";
  /** Found by the control itself. */
  fault?: string;
  children(attributes: ControlAttributes): ComponentChildren;
}

/** One control, with its label, hint and faults. */
export function Labelled({ field, class: name, fault, children }: Props): VNode {
  const id = useId();
  const found = useFaults(field.path, true);
  const faults = fault ? [fault] : found;
  const required = field.required && name !== "tick";
  return (
    <div class={`field ${name ?? ""}`}>
      <label for={id} class={required ? "required" : undefined}>
        {field.label}
      </label>
      {children({
        id,
        "aria-describedby": `${id}-notes`,
        "aria-invalid": faults.length > 0,
        "aria-required": required,
      })}
      <Notes id={`${id}-notes`} field={field} faults={faults} />
    </div>
  );
}

interface GroupProps {
  field: FieldProps;
  /** Gives the group a checkbox that puts it in or leaves it out. */
  onPresent?: false | ((present: boolean) => void);
  /** Its parts have no fields of their own to show their faults. */
  whole?: boolean;
  children: ComponentChildren;
}

/** Several controls under one label. */
export function Group({ field, onPresent, whole = false, children }: GroupProps): VNode {
  const id = useId();
  const faults = useFaults(field.path, whole);
  const present = field.value != null;
  return (
    <fieldset
      class={field.label ? "group" : "group bare"}
      aria-describedby={id}
      data-invalid={faults.length > 0 || undefined}
    >
      {field.label && (
        <legend>
          {onPresent ? (
            <label class="check">
              <input type="checkbox" checked={present} onChange={() => onPresent(!present)} />
              {field.label}
            </label>
          ) : (
            field.label
          )}
        </legend>
      )}
      <Notes id={id} field={field} faults={faults} />
      {(!onPresent || present) && children}
    </fieldset>
  );
}
