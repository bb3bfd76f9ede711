import type { JobView, ProfileJobView } from "@millrace/sdk/api";
import { Circle, CircleCheck, CircleDashed, CircleDot, CirclePause, CircleX, type IconNode } from "lucide";
import type { VNode } from "preact";
import type { Tone } from "../../../api/job-states.ts";
import { formatDuration, formatSize } from "../../../i18n/format.ts";
import { Card } from "../../../parts/card.tsx";
import { Icon } from "../../../parts/icon.tsx";
import { ProgressBar } from "../../../parts/progress-bar.tsx";
import { PHASES, t as profiles } from "../texts.ts";
import { ORDER, type Standing, standingIn } from "./standings.ts";
import { STANDINGS, t } from "./texts.ts";

const LOOKS: Record<Standing, [Tone, IconNode]> = {
  done: ["succeeded", CircleCheck],
  current: ["running", CircleDot],
  failed: ["broken", CircleX],
  halted: ["cancelled", CirclePause],
  ahead: ["cancelled", Circle],
  unused: ["cancelled", CircleDashed],
};

const timeText = (milliseconds: number): string => (milliseconds < 1 ? "< 1 ms" : formatDuration(milliseconds));

export function Phases({ job, conversion }: { job: JobView; conversion: ProfileJobView }): VNode {
  const { counts, timings, size, state } = conversion;
  const amounts = {
    receive: formatSize(size),
    parse: profiles.records(counts.parsed),
    map: profiles.records(counts.mapped),
    store: profiles.records(counts.stored),
    format: formatSize(counts.bytesWritten),
    deliver: profiles.deliveries(counts.delivered),
  };
  return (
    <Card
      title={t.phases}
      aside={
        <span>
          {counts.rejected > 0 && <span class="badge broken">{profiles.rejectedCount(counts.rejected)}</span>}{" "}
          {job.throttledMs > 0 && <span class="badge queued">{t.throttled(formatDuration(job.throttledMs))}</span>}
        </span>
      }
    >
      <ol class="phases">
        {ORDER.map((phase) => {
          const standing = standingIn(phase, conversion, job.state === "broken" || job.state === "scheduled");
          const [tone, icon] = LOOKS[standing];
          const [entered, time] = [standing !== "ahead" && standing !== "unused", timings[phase]];
          return (
            <li key={phase} class={`${tone} ${standing}`}>
              <h3>
                <Icon of={icon} /> {PHASES[phase]}
              </h3>{" "}
              <span class={entered ? "unseen" : "quiet"}>{STANDINGS[standing]}</span>{" "}
              {entered && <p>{amounts[phase]}</p>} {time !== undefined && <p class="quiet">{timeText(time)}</p>}
            </li>
          );
        })}
      </ol>
      {state === "running" && counts.bytesRead > 0 && counts.bytesRead < size && (
        <div class="padded">
          <ProgressBar label={PHASES.parse} done={counts.bytesRead} total={size} format={formatSize} />
        </div>
      )}
    </Card>
  );
}
