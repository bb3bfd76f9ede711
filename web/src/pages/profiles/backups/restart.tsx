import type { BulkRestart, JobState } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../../api/client.ts";
import { words } from "../../../i18n/words.ts";
import { jobPath } from "../../../live/sources.ts";
import { useLive } from "../../../live/use-live.ts";
import { ConfirmButton } from "../../../parts/buttons.tsx";
import { ActionDialog } from "../../../parts/dialog.tsx";
import { LoadStatus } from "../../../parts/failure.tsx";
import { link } from "../../../shell/route.ts";
import { MOST_IN_ONE_CALL } from "../../jobs/bulk.tsx";
import { t as jobs } from "../../jobs/texts.ts";
import type { Filter } from "./filters.tsx";
import { t } from "./texts.ts";

interface Choices {
  version: string;
  cancelBroken?: boolean;
}

/** The choices that a rerun has, and their fields. */
function useChoices(mayBeBroken: boolean): [Choices, VNode] {
  const [version, setVersion] = useState("current");
  const [cancelBroken, setCancelBroken] = useState(true);
  return [
    { version, ...(mayBeBroken && { cancelBroken }) },
    <>
      <label class="field">
        {t.version}
        <select value={version} onChange={(event) => setVersion(event.currentTarget.value)}>
          <option value="current">{t.current}</option>
          <option value="original">{t.original}</option>
        </select>
      </label>
      {mayBeBroken && (
        <label class="check">
          <input type="checkbox" checked={cancelBroken} onChange={() => setCancelBroken(!cancelBroken)} />
          {t.cancelBroken}
        </label>
      )}
    </>,
  ];
}

/** Makes the new job, and leads to it. */
const rerun = (id: string, action: string, choices: Choices) => async (api: Api) => {
  const made = await api.send<{ id: string }>("POST", `${jobPath(id)}/${action}`, choices);
  location.assign(link("jobs", made.id));
};

interface Props {
  job: { jobId: string; state: JobState; restartedBy: string | null };
  inRow?: boolean;
  primary?: boolean;
}

export function Restart({ job: { jobId, state, restartedBy }, inRow, primary }: Props): VNode {
  const [choices, fields] = useChoices(state === "broken");
  return (
    <ConfirmButton
      label={words.restart}
      of={inRow ? `#${jobId}` : undefined}
      primary={primary}
      title={t.restartTitle(jobId)}
      confirm={t.restartJob}
      change={rerun(jobId, "restart", choices)}
    >
      <p>{t.restartMeans}</p>
      {restartedBy && <p class="notice queued">{t.restartedBefore(restartedBy)}</p>}
      {fields}
    </ConfirmButton>
  );
}

export function Replay({ jobId }: { jobId: string }): VNode {
  const [choices, fields] = useChoices(false);
  return (
    <ConfirmButton
      label={t.replay}
      title={t.replayTitle}
      confirm={t.replayRecords}
      change={rerun(jobId, "replay", choices)}
    >
      <p>{t.replayMeans}</p>
      {fields}
    </ConfirmButton>
  );
}

interface ManyProps {
  filter: Filter;
  /** Not called for a change that goes on in the background. */
  onRestarted(count: number): void;
  onClose(): void;
}

/** Shows the count first, and restarts no job that came after it. */
export function RestartMany({ filter, onRestarted, onClose }: ManyProps): VNode {
  const [choices, fields] = useChoices(!filter.state || filter.state === "broken");
  const body = { ...filter, ...choices };
  const counted = useLive<BulkRestart>({
    key: choices.version,
    load: (api) => api.send("POST", "/jobs/restart", body),
    held: true,
  });
  const { count, confirm } = counted.value ?? {};
  const long = count !== undefined && count > MOST_IN_ONE_CALL;

  async function change(api: Api): Promise<void> {
    if (long) await api.send("POST", "/deferred", { action: "restart", filter: body });
    else onRestarted((await api.send<BulkRestart>("POST", "/jobs/restart", { ...body, confirm })).count);
  }

  const title = count === undefined ? t.restartAll : t.restartSome(count);
  return (
    <ActionDialog title={`${title}?`} confirm={title} unready={!count} change={change} onClose={onClose}>
      <p>
        {t.restartAllMeans} {long && jobs.inBackground}
      </p>
      {fields}
      <LoadStatus of={counted} />
    </ActionDialog>
  );
}
