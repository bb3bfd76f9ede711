import type { MailView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { type Api, pathOf } from "../../api/client.ts";
import type { Tone } from "../../api/job-states.ts";
import { words } from "../../i18n/words.ts";
import { useRecords } from "../../live/use-records.ts";
import { ActionButton, ConfirmButton } from "../../parts/buttons.tsx";
import { Heading } from "../../parts/heading.tsx";
import { Pager } from "../../parts/pager.tsx";
import { Prose } from "../../parts/prose.tsx";
import { StateFilter } from "../../parts/state-filter.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { link, type Route } from "../../shell/route.ts";
import { STATES, t } from "./texts.ts";

const TONES: Record<MailView["state"], Tone> = {
  pending: "queued",
  sent: "succeeded",
  failed: "broken",
  cancelled: "cancelled",
};
const MOST_RECIPIENTS = 10;

function Subject({ mail: { subject, why, error, nextAttemptAt, attempts, recipients } }: { mail: MailView }): VNode {
  const told = recipients.some((recipient) => recipient.error && error?.includes(recipient.error));
  return (
    <>
      {subject}
      <p class="quiet">
        {why ? <Prose text={why} /> : !told && error}
        {why && nextAttemptAt && attempts > 0 && (
          <>
            {" "}
            {t.nextAttempt} <RelativeTime at={nextAttemptAt} />
          </>
        )}
      </p>
    </>
  );
}

/** Those whom it has not reached come first. */
function Recipients({ mail }: { mail: MailView }): VNode {
  const all = mail.recipients.toSorted((a, b) => Number(a.state === "sent") - Number(b.state === "sent"));
  return (
    <ul>
      {all.slice(0, MOST_RECIPIENTS).map(({ address, state, error }) => (
        <li key={address}>
          {address} {state === "sent" && mail.state !== "sent" && <span class="badge succeeded">{STATES.sent}</span>}
          {state !== "sent" && error && <p class="error-text">{error}</p>}
        </li>
      ))}
      {all.length > MOST_RECIPIENTS && <li class="quiet">+{all.length - MOST_RECIPIENTS}</li>}
    </ul>
  );
}

function actionsFor({ id, state, subject }: MailView): VNode | false {
  const post = (action: string) => (api: Api) => api.send("POST", pathOf("/mail", id, action));
  const of = subject || `#${id}`;
  return (
    (state === "pending" || state === "failed") && (
      <>
        <ActionButton label={words.retry} of={of} change={post("retry")} />
        <ConfirmButton
          label={words.cancel}
          of={of}
          title={t.cancelTitle}
          confirm={t.cancelMail}
          destructive
          change={post("cancel")}
        >
          <strong>{subject}</strong>
          <p>{t.cancelMeans}</p>
        </ConfirmButton>
      </>
    )
  );
}

export default function MailPage({ query: { state = "all", cursor } }: Route): VNode {
  const { list, paging } = useRecords<MailView>("mail", "mail", { state, cursor });
  return (
    <>
      <Heading title={words.mail}>
        <StateFilter page="mail" labels={STATES} value={state} />
      </Heading>
      <div class="card">
        <LiveTable
          of={list}
          empty={t.none}
          keyOf={({ id }) => id}
          columns={[
            { label: t.subject, cell: (mail) => <Subject mail={mail} /> },
            {
              label: words.state,
              class: "corner",
              cell: ({ state }) => <span class={`badge ${TONES[state]}`}>{STATES[state]}</span>,
            },
            { label: t.recipients, class: "note recipients", cell: (mail) => <Recipients mail={mail} /> },
            {
              label: t.source,
              class: "number",
              cell: ({ jobId }) =>
                jobId ? (
                  <a href={link("jobs", jobId)}>{`${words.job} #${jobId}`}</a>
                ) : (
                  <a href={link("alerts")}>{words.alerts}</a>
                ),
            },
            { label: words.attempts, class: "number", cell: ({ attempts }) => attempts },
            { label: words.created, class: "number", cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
          ]}
          actions={actionsFor}
        />
        <Pager {...paging} />
      </div>
    </>
  );
}
