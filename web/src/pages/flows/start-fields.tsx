/** The controls of what every start of a flow can say, by hand or in a rule's task. */
import { isFields } from "@millrace/sdk/json";
import type { VNode } from "preact";
import type { FieldProps } from "../../forms/form-context.ts";
import { ChoiceInput, NumberInput, TextInput } from "../../forms/scalars.tsx";
import { texts } from "../../i18n/texts.ts";

export const startLabels = texts({
  batch: ["Batch", "Dávka", "Dávka"],
  "batch.kind=new": ["A new one", "Nová", "Nová"],
  "batch.kind=max": ["The latest", "Poslední", "Posledná"],
  "batch.kind=key": ["By key", "Podle klíče", "Podľa kľúča"],
  "batch.kind=number": ["By number", "Podle čísla", "Podľa čísla"],
  "batch.key": ["Key of the batch", "Klíč dávky", "Kľúč dávky"],
  "batch.number": ["Number of the batch", "Číslo dávky", "Číslo dávky"],
  revision: ["Revision", "Revize", "Revízia"],
  deadline: ["Deadline", "Lhůta", "Lehota"],
  priority: ["Priority", "Priorita", "Priorita"],
});

export const startHints = texts({
  "batch.kind": ["The business cycle", "Obchodní cyklus", "Obchodný cyklus"],
  "batch.key": ["A text, or a parameter: `=day`", "Text, nebo parametr: `=day`", "Text alebo parameter: `=day`"],
  revision: ["Empty: the next in the batch", "Prázdné: další v dávce", "Prázdne: ďalšia v dávke"],
  deadline: ["In place of the flow's", "Místo lhůty toku", "Namiesto lehoty toku"],
  priority: ["From -2, the lowest, to 2", "Od -2 (nejnižší) do 2", "Od -2 (najnižšia) do 2"],
});

const BLANKS = { new: "new", max: "max", key: { key: "" }, number: "" };

function BatchInput(field: FieldProps): VNode {
  const { path, value = "new", onChange } = field;
  const kind = value === "new" || value === "max" ? value : isFields(value) ? "key" : "number";
  const part = { schema: {}, required: true };
  return (
    <>
      <ChoiceInput
        {...field}
        schema={{ default: "new" }}
        required={false}
        path={[...path, "kind"]}
        values={Object.keys(BLANKS)}
        value={kind}
        onChange={(to) => onChange(BLANKS[to as keyof typeof BLANKS])}
      />
      {isFields(value) && (
        <TextInput
          {...part}
          path={[...path, "key"]}
          label={startLabels["batch.key"]}
          value={value.key}
          onChange={(key) => onChange({ key })}
        />
      )}
      {kind === "number" && (
        <NumberInput
          {...part}
          path={path}
          label={startLabels["batch.number"]}
          value={value}
          onChange={(number) => onChange(number ?? "")}
        />
      )}
    </>
  );
}

const RevisionInput = (field: FieldProps): VNode => (
  <NumberInput {...field} schema={{}} value={field.value === "next" ? undefined : field.value} />
);

export const START_WIDGETS = { batch: BatchInput, revision: RevisionInput };
