import type { JobView, Page, ProfileJobView, RejectedRecord } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { jobPath } from "../../../live/sources.ts";
import { useLive } from "../../../live/use-live.ts";
import { Card } from "../../../parts/card.tsx";
import { LoadStatus } from "../../../parts/failure.tsx";
import { Pager } from "../../../parts/pager.tsx";
import { useMay } from "../../../shell/me.ts";
import { Replay } from "../backups/restart.tsx";
import { Rejections } from "../rejections.tsx";
import { Backup } from "./backup.tsx";
import { Phases } from "./phases.tsx";
import { t } from "./texts.ts";
import "../profiles.css";

const PAGE_SIZE = 10;

function Rejected({
  conversion: { jobId, state, replayedBy, restartedBy },
}: {
  conversion: ProfileJobView;
}): VNode | null {
  const [cursor, setCursor] = useState<string>();
  const operates = useMay("operate");
  const records = useLive<Page<RejectedRecord>>({
    key: `${jobId} ${state} ${cursor}`,
    load: (api) => api.get(`${jobPath(jobId)}/rejected`, { limit: PAGE_SIZE, cursor }),
  });
  // They are saved only once all the input has been read.
  if (records.value?.items.length === 0) return null;
  return (
    <Card
      title={t.rejected}
      aside={operates && state === "succeeded" && !replayedBy && !restartedBy && <Replay jobId={jobId} />}
    >
      <LoadStatus of={records} />
      <Rejections of={records.value?.items ?? []} />
      <Pager cursor={cursor} next={records.value?.next} onCursor={setCursor} labels={[t.first, t.next]} />
    </Card>
  );
}

/** What the page of a profile's job shows in the place of its progress, input and output. */
export default function Conversion({ job, conversion }: { job: JobView; conversion: ProfileJobView }): VNode {
  return (
    <>
      <Phases job={job} conversion={conversion} />
      {conversion.counts.rejected > 0 && conversion.backup && !job.withheld && <Rejected conversion={conversion} />}
      <Backup conversion={conversion} />
    </>
  );
}
