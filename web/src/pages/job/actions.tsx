import type { JobView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { hasEnded } from "../../api/job-states.ts";
import { jobPath } from "../../live/sources.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { links } from "../../shell/route.ts";
import { RetryDialog } from "./retry-dialog.tsx";

export function Actions({ job }: { job: JobView }): VNode {
  const [asking, setAsking] = useState<"retry" | "cancel" | "remove">();
  const close = (): void => setAsking(undefined);
  const awaitsRetry = job.state === "scheduled" && job.attempts > 0;
  const cancel = (api: Api): Promise<unknown> => api.send("POST", `${jobPath(job.id)}/cancel`);

  async function remove(api: Api): Promise<void> {
    await api.send("DELETE", jobPath(job.id));
    location.replace(links.jobs());
  }

  return (
    <div class="buttons">
      {(job.state === "broken" || job.state === "cancelled" || awaitsRetry) && (
        <button type="button" class="primary" onClick={() => setAsking("retry")}>
          Retry…
        </button>
      )}
      {job.state !== "succeeded" && job.state !== "cancelled" && (
        <button type="button" onClick={() => setAsking("cancel")}>
          Cancel…
        </button>
      )}
      {hasEnded(job.state) && (
        <button type="button" onClick={() => setAsking("remove")}>
          Remove…
        </button>
      )}
      {asking === "retry" && <RetryDialog job={job} onClose={close} />}
      {asking === "cancel" && (
        <ActionDialog title={`Cancel job ${job.id}?`} confirm="Cancel job" destructive change={cancel} onClose={close}>
          <p>If it is running, it is stopped. What it has already done is not undone. You can retry it later.</p>
        </ActionDialog>
      )}
      {asking === "remove" && (
        <ActionDialog title={`Remove job ${job.id}?`} confirm="Remove job" destructive change={remove} onClose={close}>
          <p>Its input, output, attempts and log are deleted for good.</p>
        </ActionDialog>
      )}
    </div>
  );
}
