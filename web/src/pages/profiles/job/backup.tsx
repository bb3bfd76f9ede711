import type { ProfileJobView } from "@millrace/sdk/api";
import { Download } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import { addressOf } from "../../../api/client.ts";
import { formatSize } from "../../../i18n/format.ts";
import { words } from "../../../i18n/words.ts";
import { jobPath } from "../../../live/sources.ts";
import { Card } from "../../../parts/card.tsx";
import { Facts } from "../../../parts/facts.tsx";
import { Icon } from "../../../parts/icon.tsx";
import { Instant } from "../../../parts/time.tsx";
import { useMay } from "../../../shell/me.ts";
import { link } from "../../../shell/route.ts";
import { t as profiles } from "../texts.ts";
import { t } from "./texts.ts";

const jobLink = (id: string | null): ComponentChildren => id && <a href={link("jobs", id)}>{profiles.job(id)}</a>;

export function Backup({ conversion }: { conversion: ProfileJobView }): VNode {
  const { jobId, profile, version, name, contentType, size, receivedAt, backup, result } = conversion;
  const [downloads, operates] = [useMay("start"), useMay("operate")];
  const download = (what: string, label: string): VNode => (
    <a class="button" href={addressOf(`${jobPath(jobId)}/${what}`)} download>
      <Icon of={Download} />
      {label}
    </a>
  );
  return (
    <Card
      title={t.backup}
      aside={
        <div class="buttons">
          {operates && backup && <a href={link("profiles", profile, "definition", { sample: jobId })}>{t.tryIt}</a>}
          {downloads && backup && download("backup", t.downloadBackup)}
          {downloads && result && download("result", t.downloadResult)}
        </div>
      }
    >
      {!backup && <p class="notice cancelled">{t.gone}</p>}
      <Facts
        of={[
          [words.file, name],
          [t.contentType, contentType],
          [words.size, formatSize(size)],
          [profiles.received, <Instant at={receivedAt} />],
          [t.kept, backup && (backup.expiresAt ? <Instant at={backup.expiresAt} /> : t.untilSettled)],
          [t.searchable, backup && (backup.indexed ? t.yes : t.no)],
          [t.profileVersion, version],
          [t.restartOf, jobLink(conversion.restartOf)],
          [profiles.restartedBy, jobLink(conversion.restartedBy)],
          [t.replayOf, jobLink(conversion.replayOf)],
          [t.replayedBy, jobLink(conversion.replayedBy)],
        ]}
      />
    </Card>
  );
}
