import type { JobView, ProfileJobView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import type { Api } from "../../api/client.ts";
import { hasEnded } from "../../api/job-states.ts";
import { words } from "../../i18n/words.ts";
import { jobPath } from "../../live/sources.ts";
import { ConfirmButton, DialogButton } from "../../parts/buttons.tsx";
import { lazy } from "../../parts/lazy.tsx";
import { isOwnActivity } from "../../parts/own-activity.ts";
import { link } from "../../shell/route.ts";
import { t } from "./texts.ts";

const RetryDialog = lazy(() => import("./retry-dialog.tsx"));
const Reruns = lazy(() => import("../profiles/job/reruns.tsx"));

export function Actions({ job, conversion }: { job: JobView; conversion?: ProfileJobView }): VNode {
  const { id, state } = job;
  const mayRetry = state === "broken" || state === "cancelled" || (state === "scheduled" && job.attempts > 0);

  async function remove(api: Api): Promise<void> {
    await api.send("DELETE", jobPath(id));
    location.replace(link("jobs"));
  }

  return (
    <div class="buttons">
      {conversion && <Reruns conversion={conversion} mayRetry={mayRetry} />}
      {mayRetry && !conversion && (
        <DialogButton label={words.retry} primary dialog={(close) => <RetryDialog job={job} onClose={close} />} />
      )}
      {state === "succeeded" && !isOwnActivity(job.activity) && (
        <a class="button" href={link("jobs", "new", { like: id })}>
          {t.again}
        </a>
      )}
      {state !== "succeeded" && state !== "cancelled" && (
        <ConfirmButton
          label={words.cancel}
          title={t.cancelTitle(id)}
          confirm={t.cancelJob}
          destructive
          change={(api) => api.send("POST", `${jobPath(id)}/cancel`)}
        >
          <p>{t.cancelMeans}</p>
        </ConfirmButton>
      )}
      {hasEnded(state) && (
        <ConfirmButton label={words.remove} title={t.removeTitle(id)} confirm={t.removeJob} destructive change={remove}>
          <p>
            {t.removeMeans} {conversion?.backup && t.backupToo}
          </p>
        </ConfirmButton>
      )}
    </div>
  );
}
