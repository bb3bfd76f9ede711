import type { FlowView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { ActivityInput } from "../../forms/activity-input.tsx";
import { JsonInput } from "../../forms/code-input.tsx";
import { type FieldProps, faultsBelow, keyOf, partAt, useForm } from "../../forms/form-context.ts";
import type { Schema } from "../../forms/schema.ts";
import { ValueForm } from "../../forms/schema-form.tsx";
import { definitions } from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { t } from "./texts.ts";

type Parameters = FlowView["spec"]["parameters"];

export function parametersSchema(parameters: Parameters): Schema {
  const entries = Object.entries(parameters);
  // Nothing is known of a list's items, so it is written as JSON.
  const schemaOf = ({ type, description, default: usual }: Parameters[string]): Schema => ({
    type: type === "array" ? undefined : type,
    description,
    default: usual,
  });
  return {
    type: "object",
    properties: Object.fromEntries(entries.map(([name, parameter]) => [name, schemaOf(parameter)])),
    required: entries
      .filter(([, { default: usual, required }]) => required ?? usual === undefined)
      .map(([name]) => name),
    additionalProperties: false,
  };
}

function ParametersInput({ flow, path, value, onChange }: FieldProps & { flow: unknown }): VNode {
  const { faults } = useForm();
  const parameters = useLive(definitions<FlowView>("flow")).value?.find(({ name }) => name === flow)?.spec.parameters;
  return (
    <ValueForm
      label={t.parameters}
      // A rule's files may give those that are required.
      schema={parameters && { ...parametersSchema(parameters), required: [] }}
      value={value}
      onChange={onChange}
      faults={faultsBelow(faults, path.map(keyOf).join("."))}
    />
  );
}

/** A widget for the `input` of a rule's task or a flow's step: the form of whatever is named beside it. */
export function TaskInput(field: FieldProps): VNode {
  const task = Object(partAt(useForm().whole, field.path.slice(0, -1).map(keyOf)));
  // One expression may stand for the whole input.
  if (typeof field.value === "string" && field.value.startsWith("=")) return <JsonInput {...field} />;
  return "flow" in task ? <ParametersInput {...field} flow={task.flow} /> : <ActivityInput {...field} />;
}
