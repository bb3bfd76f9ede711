import type { JobView, Page } from "@millrace/sdk/api";
import type { ComponentChildren, VNode } from "preact";
import { texts } from "../i18n/texts.ts";
import { words } from "../i18n/words.ts";
import type { Loaded } from "../live/use-live.ts";
import { link } from "../shell/route.ts";
import { isOwnActivity } from "./own-activity.ts";
import { StateBadge } from "./state-badge.tsx";
import { LiveTable } from "./table.tsx";
import { Elapsed, RelativeTime } from "./time.tsx";

const NOTE_LENGTH = 200;

const t = texts({
  note: ["Note", "Poznámka", "Poznámka"],
  retries: ["Retries", "Opakování", "Opakovanie"],
  due: ["Due", "Spuštění", "Spustenie"],
});

function Note({ job }: { job: JobView }): VNode | null {
  const message = job.error?.message.slice(0, NOTE_LENGTH);
  const error = job.error && (
    <span class="error-text" title={message}>
      {message}
    </span>
  );
  if (job.state !== "scheduled") return error;
  return (
    <>
      {job.error ? t.retries : t.due} <RelativeTime at={job.runAt} />
      {error && <> {error}</>}
    </>
  );
}

/** The product's own activities are the same for all profiles, flows and services, so they tell little. */
function nameOf({ activity, origin }: JobView): string {
  const kind = isOwnActivity(activity) && (["profile", "flow", "service"] as const).find((kind) => origin[kind]);
  return kind
    ? [`${words[kind]} ${origin[kind]}`, kind === "flow" && origin.step].filter(Boolean).join(": ")
    : activity;
}

interface Props {
  of: Loaded<Page<JobView>>;
  empty: string;
  /** What stands before a job's name: a checkbox, say. */
  lead?(job: JobView): ComponentChildren;
}

export function JobTable({ of, empty, lead }: Props): VNode {
  const name = (job: JobView): VNode => (
    <span class="check">
      {lead?.(job)}
      <a href={link("jobs", job.id)}>
        {nameOf(job)} <span class="quiet">#{job.id}</span>
      </a>
    </span>
  );
  return (
    <LiveTable
      class="jobs"
      of={of}
      empty={empty}
      keyOf={({ id }) => id}
      columns={[
        { label: words.job, cell: name },
        { label: words.state, class: "corner", cell: ({ state }) => <StateBadge state={state} /> },
        { label: words.queue, cell: ({ queue }) => queue },
        { label: t.note, class: "note", cell: (job) => <Note job={job} /> },
        { label: words.attempts, class: "number wide-only", cell: ({ attempts }) => attempts },
        {
          label: words.duration,
          class: "number",
          cell: (job) => <Elapsed span={job} running={job.state === "running"} />,
        },
        { label: words.created, class: "number", cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
      ]}
    />
  );
}
