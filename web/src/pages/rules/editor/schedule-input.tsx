import { type Fields, isFields } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { PlainField } from "../../../forms/field.tsx";
import { type FieldProps, useForm } from "../../../forms/form-context.ts";
import { Group } from "../../../forms/labelled.tsx";
import { Properties } from "../../../forms/object-input.tsx";
import { ChoiceInput } from "../../../forms/scalars.tsx";
import { shapeOf } from "../../../forms/shape.ts";
import { carriedOver } from "../../../forms/union-input.tsx";
import { labels } from "./texts.ts";

/** A monthly schedule names its days in exactly one of these ways, each with its own fields. */
const WAYS = {
  days: ["days", "shortMonths"],
  weekdays: ["weeks", "weekdays"],
  businessDays: ["businessDays", "shortMonths"],
};
type Way = keyof typeof WAYS;

const WAY_NAMES = Object.keys(WAYS) as Way[];
const OF_ANY_WAY = Object.values(WAYS).flat();

/** Those that tell the days come before those that tell the times. */
const ORDER = ["interval", "weeks", "weekdays", "days", "businessDays", "months", "from", "repeat", "to", "shift"];
const placeOf = (key: string): number => (ORDER.includes(key) ? ORDER.indexOf(key) : ORDER.length);

export const namesDays = (schedule: Fields): boolean => WAY_NAMES.some((way) => way in schedule);

export function ScheduleInput(field: FieldProps): VNode {
  const { root } = useForm();
  const [chosen, setChosen] = useState<Way>("days");
  const { path, value, onChange } = field;
  const shape = shapeOf(field.schema, root);
  const variants = shape.kind === "union" ? shape.variants : [];
  const schemaOf = (type: unknown) => variants.find(({ name }) => name === type)?.schema;
  const schema = isFields(value) && schemaOf(value.type);
  if (!schema) return <PlainField {...field} />;

  const monthly = value.type === "monthly";
  const way = WAY_NAMES.find((each) => each in value) ?? chosen;
  const belongs = (key: string, to: Way): boolean => !monthly || !OF_ANY_WAY.includes(key) || WAYS[to].includes(key);
  const shown = Object.keys({ ...schema.properties, ...value }).filter(
    (key) => key !== "type" && (belongs(key, way) || (key in value && key !== "shortMonths")),
  );

  function change(schedule: unknown): void {
    // The way stays when its last day is unticked.
    setChosen(way);
    onChange(schedule);
  }
  function chooseWay(to: Way): void {
    const kept = Object.entries(value as Fields).filter(([key]) => belongs(key, to));
    setChosen(to);
    onChange({ ...Object.fromEntries(kept), ...(to === "businessDays" && { businessDays: [1] }) });
  }
  const menu = (key: "type" | "way") => ({
    schema: {},
    path: [...path, key],
    label: labels[`schedule.${key}`],
    required: true,
  });

  return (
    <Group field={{ ...field, label: "" }}>
      <div class="fields schedule-input">
        <ChoiceInput
          {...menu("type")}
          values={variants.map(({ name }) => name)}
          value={value.type}
          onChange={(type) => change(carriedOver(value, schemaOf(type) ?? {}, root))}
        />
        {monthly && (
          <ChoiceInput {...menu("way")} values={WAY_NAMES} value={way} onChange={(to) => chooseWay(to as Way)} />
        )}
        <Properties
          key={value.type}
          schema={schema}
          path={path}
          only={shown.sort((a, b) => placeOf(a) - placeOf(b))}
          value={value}
          onChange={change}
        />
      </div>
    </Group>
  );
}
