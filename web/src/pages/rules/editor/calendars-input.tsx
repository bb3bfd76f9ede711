import type { VNode } from "preact";
import { PlainField } from "../../../forms/field.tsx";
import type { FieldProps } from "../../../forms/form-context.ts";
import { Group } from "../../../forms/labelled.tsx";
import * as sources from "../../../live/sources.ts";
import { useLive } from "../../../live/use-live.ts";
import { link } from "../../../shell/route.ts";
import { t } from "./texts.ts";

/** A checkbox for each calendar that there is. */
export function CalendarsInput(field: FieldProps): VNode {
  const names = useLive(sources.definitions("calendar")).value?.map(({ name }) => name);
  if (names?.length === 0 && !Object(field.value).length)
    return (
      <Group field={field}>
        <p>
          <a href={link("calendars")}>{t.noCalendars}</a>
        </p>
      </Group>
    );
  return <PlainField {...field} schema={{ ...field.schema, items: { enum: names ?? [] } }} />;
}
