import type { LogLine, Page } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatClock, formatInstant } from "../i18n/format.ts";
import type { ServerEvent } from "../live/events.ts";
import { useLive } from "../live/use-live.ts";
import { Card } from "./card.tsx";
import { LoadStatus } from "./failure.tsx";
import { Pager } from "./pager.tsx";
import { Scrolling } from "./scrolling.tsx";
import "./log.css";

const PAGE_SIZE = 200;

interface Props {
  /** Of the lines, in the API. */
  path: string;
  changedBy(event: ServerEvent): boolean;
  /** A new line is no event, so the log of what runs is asked for again and again. */
  growing: boolean;
  empty: string;
  /** What the line stands under, such as its attempt. */
  sectionOf(line: LogLine): string;
}

export function Log({ path, changedBy, growing, empty, sectionOf }: Props): VNode {
  const [cursor, setCursor] = useState<string>();
  const log = useLive<Page<LogLine>>({
    key: `${path} ${cursor}`,
    load: (api) => api.get(path, { limit: PAGE_SIZE, cursor, order: "newest" }),
    changedBy,
    restless: growing && !cursor,
  });
  const lines = log.value?.items.toReversed();
  const sections = lines?.map(sectionOf) ?? [];
  return (
    <Card title="Log">
      <LoadStatus of={log} />
      {lines?.length === 0 && <p class="empty">{empty}</p>}
      {Boolean(lines?.length) && (
        <Scrolling class="log">
          <ol>
            {lines?.map(({ id, at, level, message, fields }, index) => (
              <li key={id} data-section={sections[index] === sections[index - 1] ? undefined : sections[index]}>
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
