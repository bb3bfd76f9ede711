import type { VNode } from "preact";
import { DefinitionEditor } from "../../../definitions/editor.tsx";
import { namesAt } from "../../../forms/suggesting-input.tsx";
import { words } from "../../../i18n/words.ts";
import { t as shared } from "../texts.ts";
import { StepsPanel } from "./steps-panel.tsx";
import { hints, labels } from "./texts.ts";
import { FLOW_WIDGETS } from "./widgets.tsx";

const INITIAL = { steps: { step1: {} } };

export default function FlowEditor({ name }: { name: string }): VNode {
  return (
    <div class="named-panels">
      <DefinitionEditor
        kind="flow"
        name={name}
        initial={INITIAL}
        labels={labels}
        hints={hints}
        widgets={FLOW_WIDGETS}
        suggestions={{ flow: namesAt("/flows") }}
        panels={[
          { title: shared.steps, fields: ["steps"], Body: StepsPanel },
          { title: shared.parameters, fields: ["parameters"] },
          { title: words.general, fields: ["description", "deadline", "keep", "queue", "context", "confirm"] },
        ]}
      />
    </div>
  );
}
