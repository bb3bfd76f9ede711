import type { JobView, LogLine } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatClock, formatInstant } from "../../i18n/format.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Pager } from "../../parts/pager.tsx";
import { Scrolling } from "../../parts/scrolling.tsx";
import { t } from "./texts.ts";

const PAGE_SIZE = 200;

export function Log({ job }: { job: JobView }): VNode {
  const [cursor, setCursor] = useState<string>();
  const source = sources.history<LogLine>(job.id, "logs", PAGE_SIZE, cursor);
  const log = useLive({ ...source, restless: job.state === "running" && !cursor });
  const lines = log.value?.items.toReversed();
  return (
    <Card title={t.log}>
      <LoadStatus of={log} />
      {lines?.length === 0 && <p class="empty">{t.noLog}</p>}
      {Boolean(lines?.length) && (
        <Scrolling class="log">
          <ol>
            {lines?.map(({ id, at, level, attempt, message, fields }, index) => (
              <li key={id} data-attempt={attempt === lines[index - 1]?.attempt ? undefined : t.attempt(attempt)}>
                <time class="quiet" dateTime={at} title={formatInstant(at)}>
                  {formatClock(at)}
                </time>
                <span class={`level ${level}`}>{level}</span>
                <span>
                  {message} {fields != null && <span class="quiet">{stringifyJson(fields)}</span>}
                </span>
              </li>
            ))}
          </ol>
        </Scrolling>
      )}
      <Pager cursor={cursor} next={log.value?.next} onCursor={setCursor} />
    </Card>
  );
}
