import type { AlertView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { pathOf } from "../../api/client.ts";
import type { Tone } from "../../api/job-states.ts";
import { language } from "../../i18n/language.ts";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { useRecords } from "../../live/use-records.ts";
import { ConfirmButton } from "../../parts/buttons.tsx";
import { Heading } from "../../parts/heading.tsx";
import { Pager } from "../../parts/pager.tsx";
import { StateFilter } from "../../parts/state-filter.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { TimeOrDash } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";
import { link, type Route } from "../../shell/route.ts";
import { STATES, t } from "./texts.ts";

const TONES: Record<AlertView["state"], Tone> = { open: "broken", dismissed: "cancelled", resolved: "succeeded" };
const LONGEST_MESSAGE = 400;

function Recipients(): VNode | null {
  const administers = useMay("administer");
  const summary = useLive(sources.alertSummary).value;
  if (!summary || (summary.recipients && !summary.webhookError)) return null;
  return (
    <p class={`notice ${summary.recipients ? "broken" : "queued"}`}>
      {summary.recipients ? `${t.webhookFails}: ${summary.webhookError}` : t.nobody}{" "}
      {administers && <a href={link("admin", "settings")}>{words.settings}</a>}
    </p>
  );
}

function Dismiss({ alert: { id, title } }: { alert: AlertView }): VNode {
  return (
    <ConfirmButton
      label={t.dismiss}
      of={title}
      title={t.dismissTitle}
      confirm={t.dismissAlert}
      change={(api) => api.send("POST", pathOf("/alerts", id, "dismiss"))}
    >
      <strong>{title}</strong>
      <p>{t.dismissMeans}</p>
    </ConfirmButton>
  );
}

export default function AlertsPage({ query: { state = "open", cursor } }: Route): VNode {
  const { list, paging } = useRecords<AlertView>("alerts", "alerts", { state, cursor }, { language: language.get() });
  return (
    <>
      <Heading title={words.alerts}>
        <StateFilter page="alerts" labels={STATES} value={state} />
      </Heading>
      <Recipients />
      <div class="card">
        <LiveTable
          of={list}
          empty={state === "open" ? t.noneOpen : t.none}
          keyOf={({ id }) => id}
          columns={[
            {
              label: t.alert,
              cell: ({ title, message, link }) => (
                <>
                  <a href={link}>{title}</a>
                  <p class="quiet">{message?.slice(0, LONGEST_MESSAGE)}</p>
                </>
              ),
            },
            {
              label: words.state,
              class: "corner",
              cell: ({ state }) => <span class={`badge ${TONES[state]}`}>{STATES[state]}</span>,
            },
            { label: t.raised, class: "number", cell: ({ raisedAt }) => <TimeOrDash at={raisedAt} /> },
            { label: t.sent, class: "number", cell: ({ sentAt }) => <TimeOrDash at={sentAt} /> },
            { label: t.ended, class: "number", cell: (it) => <TimeOrDash at={it.resolvedAt ?? it.dismissedAt} /> },
          ]}
          actions={useMay("operate") && ((alert) => alert.state === "open" && <Dismiss alert={alert} />)}
        />
        <Pager {...paging} />
      </div>
    </>
  );
}
