import type { VNode } from "preact";
import type { FieldProps } from "../../forms/form-context.ts";
import { Group } from "../../forms/labelled.tsx";
import { ChoicesInput } from "../../forms/scalars.tsx";
import { WEEKDAYS } from "../../i18n/days.ts";

export const USUAL_WEEKEND = ["sat", "sun"];

/** A weekend of no days is not the same as none stated. */
export const WeekendInput = (field: FieldProps): VNode => (
  <Group field={field} whole onPresent={(present) => field.onChange(present ? USUAL_WEEKEND : undefined)}>
    <ChoicesInput {...field} schema={{}} path={["own weekend"]} label="" required values={WEEKDAYS} />
  </Group>
);
