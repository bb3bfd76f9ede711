import type { ProfileJobView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { hasEnded } from "../../../api/job-states.ts";
import { words } from "../../../i18n/words.ts";
import { jobPath } from "../../../live/sources.ts";
import { ConfirmButton } from "../../../parts/buttons.tsx";
import { t as job } from "../../job/texts.ts";
import { Restart } from "../backups/restart.tsx";
import { t } from "./texts.ts";

/** A retry suits a store or a delivery that failed, and a restart data that the profile could not convert. */
export default function Reruns({ conversion, mayRetry }: { conversion: ProfileJobView; mayRetry: boolean }): VNode {
  const { jobId, state, phase, backup, restartedBy } = conversion;
  const converted = phase === "store" || phase === "deliver";
  return (
    <>
      {mayRetry && backup && !restartedBy && (
        <ConfirmButton
          label={words.retry}
          primary={converted}
          title={job.retryTitle(jobId)}
          confirm={job.retryJob}
          change={(api) => api.send("POST", `${jobPath(jobId)}/retry`, {})}
        >
          <p>{t.retryMeans}</p>
        </ConfirmButton>
      )}
      {backup && hasEnded(state) && <Restart job={conversion} primary={mayRetry && !converted && !restartedBy} />}
    </>
  );
}
