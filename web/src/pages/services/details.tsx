import { parseDuration } from "@millrace/sdk/duration";
import type { ComponentChildren, VNode } from "preact";
import { formatDuration } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import { Card } from "../../parts/card.tsx";
import { Facts } from "../../parts/facts.tsx";
import { JobLink } from "../../parts/job-link.tsx";
import { Instant } from "../../parts/time.tsx";
import { link } from "../../shell/route.ts";
import { isGroup, type Service } from "./service.ts";
import { KINDS, labels, t } from "./texts.ts";

const linked = (page: string, name?: string | null): ComponentChildren => name && <a href={link(page, name)}>{name}</a>;

export function Details({ service }: { service: Service }): VNode {
  const { name, spec, status } = service;
  const instant = (at: string | null): ComponentChildren => at && <Instant at={at} zone={spec.timeZone} />;
  const profile = status.kind === "managed" ? /^Import\.(.+)/.exec(name)?.[1] : undefined;
  return (
    <Card title={words.details}>
      <Facts
        of={[
          ["SID", name],
          [t.kind, KINDS[status.kind]],
          [words.profile, linked("profiles", profile)],
          [labels.parent, linked("services", spec.parent)],
          [words.activity, spec.activity],
          [labels.launcher, spec.launcher && <code>{[spec.launcher, ...(spec.args ?? [])].join(" ")}</code>],
          [t.pause, spec.every ? formatDuration(parseDuration(spec.every) ?? 0) : !isGroup(service) && t.continuous],
          [words.nodes, spec.servers?.join(", ")],
          [words.node, status.node],
          ["PID", status.pid],
          [t.thread, status.thread],
          [t.cycle, status.job && <JobLink id={status.job} />],
          [words.lastRun, instant(status.lastRun)],
          [words.lastSuccess, instant(status.lastSuccess)],
          [t.nextRun, instant(status.nextRun)],
          [
            words.lastError,
            status.lastError && status.failures === 0 && (
              <>
                {instant(status.lastError.at)} <p class="quiet">{status.lastError.message.slice(0, 300)}</p>
              </>
            ),
          ],
        ]}
      />
    </Card>
  );
}
