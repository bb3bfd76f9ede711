import type { JobView } from "@millrace/sdk/api";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { jobPath } from "../../live/sources.ts";
import { ActionDialog } from "../../parts/dialog.tsx";

function readInput(text: string): unknown {
  try {
    return parseJson(text);
  } catch (cause) {
    throw new Error(`The input cannot be read as JSON: ${(cause as Error).message}`, { cause });
  }
}

export function RetryDialog({ job, onClose }: { job: JobView; onClose(): void }): VNode {
  const [original] = useState(() => stringifyJson(job.input, 2));
  const [text, setText] = useState(original);
  const [forgetSteps, setForgetSteps] = useState(false);

  async function retry(api: Api): Promise<void> {
    const input = text === original ? undefined : readInput(text);
    await api.send("POST", `${jobPath(job.id)}/retry`, { input, forgetSteps });
  }

  return (
    <ActionDialog title={`Retry job ${job.id}`} confirm="Retry job" change={retry} onClose={onClose}>
      <label class="field">
        Input
        <textarea rows={14} spellcheck={false} value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </label>
      <label class="check">
        <input type="checkbox" checked={forgetSteps} onChange={() => setForgetSteps(!forgetSteps)} /> Also repeat the
        steps that have already succeeded
      </label>
    </ActionDialog>
  );
}
