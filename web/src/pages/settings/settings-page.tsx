import type { VNode } from "preact";
import { DefinitionEditor } from "../../definitions/editor.tsx";
import { ListInput } from "../../forms/collections.tsx";
import type { FieldProps } from "../../forms/form-context.ts";
import { words } from "../../i18n/words.ts";
import { Heading } from "../../parts/heading.tsx";
import { hints, labels, t } from "./texts.ts";

/** One address may stand without a list. */
function Recipients({ value, ...field }: FieldProps): VNode {
  return <ListInput {...field} item={{ type: "string" }} value={typeof value === "string" ? [value] : value} />;
}

export default function SettingsPage(): VNode {
  return (
    <>
      <Heading title={words.settings} />
      <DefinitionEditor
        kind="settings"
        name="settings"
        permanent
        labels={labels}
        hints={hints}
        widgets={{ "alerts.to": Recipients }}
        panels={[
          { title: words.general, fields: ["language", "timeZone", "keepOccurrences"] },
          { title: t.forFiles, fields: ["variables"] },
          { title: words.alerts, fields: ["alerts"] },
          { title: t.mail, fields: ["smtp"] },
          { title: t.keeping, fields: ["environment", "backupDays", "logDays", "logFiles"] },
          { title: t.callers, fields: ["keepIdempotencyKeys", "requestRate"] },
        ]}
      />
    </>
  );
}
