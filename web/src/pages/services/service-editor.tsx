import type { VNode } from "preact";
import { DefinitionEditor } from "../../definitions/editor.tsx";
import type { PanelProps } from "../../definitions/panels.tsx";
import { ActivityInput } from "../../forms/activity-input.tsx";
import { ListInput } from "../../forms/collections.tsx";
import { type FieldProps, useForm } from "../../forms/form-context.ts";
import { Properties } from "../../forms/object-input.tsx";
import { TextInput } from "../../forms/scalars.tsx";
import { namesAt } from "../../forms/suggesting-input.tsx";
import { words } from "../../i18n/words.ts";
import { Segments } from "../../parts/tabs.tsx";
import { NEW } from "../../shell/route.ts";
import { isGroup, type Service } from "./service.ts";
import { hints, labels, t } from "./texts.ts";
import { WeekGrid } from "./week-grid.tsx";

const WORK = { activity: ["activity", "context", "input"], launcher: ["launcher", "args"] };
const WORK_FIELDS = Object.values(WORK).flat();

/** Their limit of length alone would get them controls of several lines. */
const Line = (field: FieldProps): VNode => <TextInput {...field} schema={{}} />;
const Lines = (field: FieldProps): VNode => <ListInput {...field} item={{ type: "string" }} />;

/** A service has an activity or a launcher, never both. */
function Work({ spec, onChange }: PanelProps): VNode {
  const { root } = useForm();
  const way = "launcher" in spec ? "launcher" : "activity";
  const rest = Object.fromEntries(Object.entries(spec).filter(([field]) => !WORK_FIELDS.includes(field)));
  const shown = WORK_FIELDS.filter((field) => WORK[way].includes(field) || field in spec);
  return (
    <div class="stack">
      <Segments
        label={t.work}
        choices={{ activity: words.activity, launcher: labels.launcher }}
        value={way}
        onChoice={(chosen) => chosen !== way && onChange({ ...rest, [chosen]: "" })}
      />
      <Properties schema={{ ...root, required: [way] }} path={[]} only={shown} value={spec} onChange={onChange} />
    </div>
  );
}

/** What the node would refuse to change. */
function fixedFields(service?: Service): string[] {
  if (service?.status.kind !== "system") return [];
  const ofCycles = [
    "window",
    "timeZone",
    "servers",
    "silentAfter",
    "killAfter",
    ...(service.spec.every ? [] : ["every"]),
  ];
  return ["parent", ...WORK_FIELDS, ...(isGroup(service) ? ofCycles : [])];
}

export default function ServiceEditor({ service }: { service?: Service }): VNode {
  return (
    <DefinitionEditor
      kind="service"
      name={service?.name ?? NEW}
      permanent={!service?.status.actions.includes("delete")}
      omit={fixedFields(service)}
      labels={labels}
      hints={hints}
      widgets={{ window: WeekGrid, input: ActivityInput, launcher: Line, args: Lines }}
      suggestions={{ parent: namesAt("/services"), servers: namesAt("/nodes") }}
      panels={[
        { title: t.work, fields: WORK_FIELDS, Body: Work },
        { title: t.when, fields: ["every", "timeZone", "enabled", "window"] },
        { title: t.supervision, fields: ["parent", "silentAfter", "killAfter", "servers"] },
        { title: t.names, fields: ["title", "description"] },
      ]}
    />
  );
}
