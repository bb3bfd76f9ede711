import type { RuleView } from "@millrace/sdk/api";
import { ownField } from "@millrace/sdk/json";
import type { VNode } from "preact";
import type { Tone } from "../../api/job-states.ts";
import { useLive } from "../../live/use-live.ts";
import { RunTime } from "./facts.tsx";
import { REASONS, WHYS } from "./reasons.ts";
import * as sources from "./sources.ts";
import { t } from "./texts.ts";

const TONES: Record<string, Tone> = {
  error: "broken",
  "no-node": "broken",
  "disk-full": "broken",
  "too-many-files": "broken",
  "unreadable-file": "broken",
  "unreachable-folder": "broken",
  running: "running",
  disabled: "cancelled",
  expired: "cancelled",
  finished: "cancelled",
  scheduled: "scheduled",
  startup: "scheduled",
  calendar: "scheduled",
  "cycle-done": "succeeded",
};

/** For these the node's message, which is in English, would add nothing. */
const PLAIN = ["scheduled", "startup", "disabled", "held", "finished", "running", "cycle-done", "calendar"];

/** Why the rule is not running now, and when it will. */
export function Why({ rule: { name, spec, status } }: { rule: RuleView }): VNode | null {
  const why = useLive(sources.why(name)).value;
  if (!why) return null;
  const { reason, message, nextRunAt } = why;
  const isPlain = PLAIN.includes(reason) && !(spec.files && (reason === "running" || reason === "cycle-done"));
  const next = nextRunAt && (
    <>
      {t.nextRun}: <RunTime at={nextRunAt} zone={status.timeZone} />
    </>
  );
  return (
    <>
      {status.error && reason !== "error" && <p class="notice broken">{status.error}</p>}
      <section class={`notice ${ownField(TONES, reason) ?? "queued"}`} aria-label={t.why}>
        <strong>{ownField(WHYS, reason) ?? `${ownField(REASONS, reason) ?? reason}.`}</strong>{" "}
        {isPlain ? next : message}
      </section>
      {status.warnings
        .filter((warning) => isPlain || !message.includes(warning))
        .map((warning) => (
          <p key={warning} class="notice queued">
            {warning}
          </p>
        ))}
    </>
  );
}
