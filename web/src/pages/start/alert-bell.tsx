import { Bell } from "lucide";
import type { VNode } from "preact";
import { formatCount } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Icon } from "../../parts/icon.tsx";
import { link } from "../../shell/route.ts";

export function AlertBell(): VNode {
  const open = useLive(sources.alertSummary).value?.open;
  return (
    <a class="button bell" href={link("alerts")}>
      <Icon of={Bell} />
      {words.alerts} {Boolean(open) && <span class="badge broken">{formatCount(open ?? 0)}</span>}
    </a>
  );
}
