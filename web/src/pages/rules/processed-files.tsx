import type { Page, ProcessedFile } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { pathOf } from "../../api/client.ts";
import { formatSize } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { ConfirmButton } from "../../parts/buttons.tsx";
import { JobLink } from "../../parts/job-link.tsx";
import { Pager } from "../../parts/pager.tsx";
import { StateBadge } from "../../parts/state-badge.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { groupsText, t } from "./files-texts.ts";
import { movesRules } from "./sources.ts";

function SetBadge({ file: { state } }: { file: ProcessedFile }): VNode {
  if (state === "finishing") return <span class="badge running">{t.finishing}</span>;
  return <StateBadge state={state === "done" ? "succeeded" : state} />;
}

function Whereabouts({ file: { path, copy, goneAt, sentAgain, node } }: { file: ProcessedFile }): VNode {
  return (
    <small class="quiet">
      {sentAgain && <span class="badge queued">{t.sentAgain}</span>}{" "}
      {copy ? `${t.copiedTo} ${copy}` : goneAt ? t.gone : path}
      {node && ` (${node})`}
    </small>
  );
}

export default function ProcessedFiles({ rule }: { rule: string }): VNode {
  const [cursor, setCursor] = useState<string>();
  const path = pathOf("/rules", rule, "files");
  const page = useLive<Page<ProcessedFile>>({
    key: `${path} ${cursor}`,
    load: (api) => api.get(path, { cursor }),
    changedBy: movesRules,
  });
  return (
    <div class="card">
      <LiveTable
        class="files"
        of={page}
        empty={t.noneProcessed}
        keyOf={({ id }) => id}
        columns={[
          {
            label: words.file,
            cell: (file) => (
              <span title={`${file.path}\nSHA-256 ${file.sha256}`}>
                {file.name} <small class="quiet below">{groupsText(file.groups)}</small>
              </span>
            ),
          },
          { label: words.state, class: "corner", cell: (file) => <SetBadge file={file} /> },
          { label: t.whereabouts, class: "note", cell: (file) => <Whereabouts file={file} /> },
          { label: words.size, class: "number", cell: ({ size }) => formatSize(size) },
          { label: words.job, class: "number", cell: ({ jobId }) => <JobLink id={jobId} /> },
          { label: t.taken, class: "number", cell: ({ takenAt }) => <RelativeTime at={takenAt} /> },
        ]}
        actions={({ id, name }) => (
          <ConfirmButton
            label={t.forget}
            of={name}
            title={t.forgetTitle(name)}
            confirm={t.forgetFile}
            destructive
            change={(api) => api.send("DELETE", pathOf(path, id))}
          >
            <p>{t.forgetMeans}</p>
          </ConfirmButton>
        )}
      />
      <Pager cursor={cursor} next={page.value?.next} onCursor={setCursor} />
    </div>
  );
}
