import type { VNode } from "preact";
import { DefinitionEditor } from "../../definitions/editor.tsx";
import { hints, labels, t } from "./texts.ts";

export default function QueueEditor({ name }: { name: string }): VNode {
  return (
    <DefinitionEditor
      kind="queue"
      name={name}
      permanent={name === "standard" || name === "system"}
      labels={labels}
      hints={hints}
      panels={[
        { title: t.work, fields: ["activity", "context", "nodeType", "keep", "enabled", "extensions"] },
        { title: t.capacity, fields: ["concurrency", "throttle", "threads", "rate"] },
        { title: t.failure, fields: ["timeout", "retry", "holdLockKey"] },
      ]}
    />
  );
}
