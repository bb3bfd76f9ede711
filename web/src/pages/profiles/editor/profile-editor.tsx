import type { VNode } from "preact";
import { DefinitionEditor } from "../../../definitions/editor.tsx";
import { useMay } from "../../../shell/me.ts";
import { PHASES } from "../texts.ts";
import { MappingInput } from "./mapping-input.tsx";
import { SECTIONS } from "./sections.tsx";
import { hints, labels, t } from "./texts.ts";
import { TrialPane } from "./trial-pane.tsx";

const BESIDE_THE_PHASE: Record<string, string[]> = { map: ["codes"] };

export default function ProfileEditor({ name }: { name: string }): VNode {
  return (
    <DefinitionEditor
      kind="profile"
      name={name}
      initial={{ receive: { channel: "http" }, parse: { format: "csv" }, backup: { index: true } }}
      labels={labels}
      hints={hints}
      widgets={{ ...SECTIONS, map: MappingInput }}
      Beside={useMay("operate") ? TrialPane : undefined}
      panels={[
        ...Object.entries(PHASES).map(([phase, title], index) => ({
          title: `${index + 1}. ${title}`,
          fields: [phase, ...(BESIDE_THE_PHASE[phase] ?? [])],
        })),
        { title: t.safety, fields: ["onRecordError", "backup", "limits"] },
        {
          title: t.running,
          fields: [
            "description",
            "queue",
            "context",
            "priority",
            "throttle",
            "timeout",
            "singleInstance",
            "retry",
            "extensions",
          ],
        },
      ]}
    />
  );
}
