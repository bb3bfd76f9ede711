import type { JobView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { same } from "../../definitions/merge.ts";
import { faultsOf } from "../../forms/form-context.ts";
import { ValueForm } from "../../forms/schema-form.tsx";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { isOwnActivity } from "../../parts/own-activity.ts";
import { t } from "./texts.ts";

export default function RetryDialog({ job, onClose }: { job: JobView; onClose(): void }): VNode | null {
  const activities = useLive({ ...sources.activities, held: true });
  const [input, setInput] = useState(job.input);
  const [forgetSteps, setForgetSteps] = useState(false);
  if (!activities.value && !activities.error) return null;
  const schema = activities.value?.find(({ name }) => name === job.activity)?.input;
  // The node refuses a new input for its own activities.
  const editable = !isOwnActivity(job.activity);
  const retry = (api: Api): Promise<unknown> =>
    api.send("POST", `${sources.jobPath(job.id)}/retry`, {
      input: same(input, job.input) ? undefined : (input ?? null),
      forgetSteps,
    });
  return (
    <ActionDialog title={t.retryTitle(job.id)} confirm={t.retryJob} wide={editable} change={retry} onClose={onClose}>
      {(error) => (
        <>
          {job.error && <pre class="notice broken">{job.error.message.slice(0, 1000)}</pre>}
          {editable && (
            <ValueForm
              label={words.input}
              schema={schema}
              value={input}
              onChange={setInput}
              faults={faultsOf(error, "input")}
            />
          )}
          <label class="check">
            <input type="checkbox" checked={forgetSteps} onChange={() => setForgetSteps(!forgetSteps)} />{" "}
            {t.forgetSteps}
          </label>
        </>
      )}
    </ActionDialog>
  );
}
