import type { VNode } from "preact";
import * as sources from "../live/sources.ts";
import { useLive } from "../live/use-live.ts";
import { type FieldProps, faultsBelow, keyOf, partAt, useForm } from "./form-context.ts";
import { ValueForm } from "./schema-form.tsx";

/** A widget for an `input` that stands beside an `activity`: it has the form of that activity's schema. */
export function ActivityInput({ path, label, value, onChange }: FieldProps): VNode {
  const { whole, faults } = useForm();
  const name = partAt(whole, [...path.slice(0, -1).map(keyOf), "activity"]);
  const activity = useLive(sources.activities).value?.find((each) => each.name === name);
  return (
    <ValueForm
      label={label}
      schema={activity?.input}
      value={value}
      onChange={onChange}
      faults={faultsBelow(faults, path.map(keyOf).join("."))}
    />
  );
}
