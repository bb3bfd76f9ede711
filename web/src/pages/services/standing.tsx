import type { VNode } from "preact";
import { words } from "../../i18n/words.ts";
import { link } from "../../shell/route.ts";
import { descriptionOf, MASTER, type Service, TONES } from "./service.ts";
import { STATES, t } from "./texts.ts";

const LONGEST_NOTE = 160;

export const ServiceBadge = ({ service: { status } }: { service: Service }): VNode => (
  <span class={`badge ${TONES[status.state]}`}>{STATES[status.state]}</span>
);

const offWith = ({ name, status }: Service): string | null => (status.stoppedBy === name ? null : status.stoppedBy);

/** One line: what is wrong with it, or else what it last said, or else what it is for. */
export function Note({ service }: { service: Service }): VNode {
  const { reason, failures, lastError, text } = service.status;
  const above = offWith(service);
  const trouble = reason ?? (failures > 0 && !above ? (lastError?.message ?? t.failedInARow(failures)) : null);
  const said = (trouble ?? (above && t.offWith(above)) ?? text)?.slice(0, LONGEST_NOTE);
  const note = said || descriptionOf(service) || "";
  return (
    <span class={trouble ? "error-text" : said ? undefined : "quiet"} title={note}>
      {note}
    </span>
  );
}

export function HoldNotice({ service: { name, status } }: { service: Service }): VNode | null {
  if (name !== MASTER || !status.actions.includes("resume")) return null;
  return (
    <p class="notice queued">
      <strong>{t.holding}</strong> {status.still ? t.still : t.notStill}
    </p>
  );
}

/** All that stands in a service's way. */
export function Notices({ service }: { service: Service }): VNode {
  const { state, reason, failures, lastError } = service.status;
  const above = offWith(service);
  return (
    <>
      <HoldNotice service={service} />
      {above && (
        <p class="notice queued">
          <a href={link("services", above)}>{t.offWith(above)}</a>
        </p>
      )}
      {reason && (
        <p class="notice broken">
          <strong>{STATES[state]}.</strong> {reason}
        </p>
      )}
      {failures > 0 && (
        <section class="notice broken" aria-label={words.lastError}>
          <strong>{t.failedInARow(failures)}</strong>
          <pre>{lastError?.message}</pre>
        </section>
      )}
    </>
  );
}
