import type { DefinitionView, Page, VersionView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../api/client.ts";
import { useLive } from "../live/use-live.ts";
import { ConfirmButton } from "../parts/buttons.tsx";
import { Card } from "../parts/card.tsx";
import { LoadStatus } from "../parts/failure.tsx";
import { Pager } from "../parts/pager.tsx";
import { Segments } from "../parts/tabs.tsx";
import { Instant } from "../parts/time.tsx";
import Diff from "./diff.tsx";
import { SOURCES, t } from "./texts.ts";

const PAGE_SIZE = 12;

interface Props {
  path: string;
  current: DefinitionView;
}

export default function Versions({ path, current }: Props): VNode {
  const [cursor, setCursor] = useState<string>();
  const [chosen, setChosen] = useState<number>();
  const [against, setAgainst] = useState<"previous" | "current">("previous");
  // One more than is listed, to compare the last with.
  const versions = useLive<Page<VersionView>>({
    key: `${path} ${cursor} ${current.version}`,
    load: (api) => api.get(`${path}/versions`, { limit: PAGE_SIZE + 1, cursor }),
    held: true,
  });
  const items = versions.value?.items ?? [];
  const listed = items.slice(0, PAGE_SIZE);
  const shown = listed.find(({ version }) => version === chosen) ?? listed[0];
  if (!shown) return <LoadStatus of={versions} />;

  async function restore(api: Api): Promise<void> {
    await api.send("POST", `${path}/versions/${shown?.version}/restore`, undefined, current.version);
    setChosen(undefined);
    setCursor(undefined);
  }

  return (
    <div class="versions">
      <Card title={t.versions}>
        <ol>
          {listed.map(({ version, spec, source, savedAt }) => (
            <li key={version}>
              <button type="button" aria-pressed={version === shown.version} onClick={() => setChosen(version)}>
                <span>
                  {t.version(version)} {version === current.version && <span class="badge succeeded">{t.current}</span>}
                  {!spec && <span class="badge cancelled">{t.deleted}</span>}
                </span>
                <small class="quiet">
                  <Instant at={savedAt} /> · {SOURCES[source]}
                </small>
              </button>
            </li>
          ))}
        </ol>
        <Pager
          cursor={cursor}
          next={items.length > PAGE_SIZE ? String(listed.at(-1)?.version) : null}
          onCursor={setCursor}
        />
      </Card>
      <Card
        title={t.version(shown.version)}
        aside={
          <div class="buttons">
            <Segments
              label={t.compare}
              choices={{ previous: t.itsChanges, current: t.againstCurrent }}
              value={against}
              onChoice={setAgainst}
            />
            {shown.spec && shown.version !== current.version && (
              <ConfirmButton
                label={t.restore}
                title={t.restoreTitle(shown.version)}
                confirm={t.restoreVersion}
                wide
                change={restore}
              >
                <p>{t.restoreMeans}</p>
                <Diff before={current.spec} after={shown.spec} />
              </ConfirmButton>
            )}
          </div>
        }
      >
        <Diff
          before={against === "current" ? current.spec : items[items.indexOf(shown) + 1]?.spec}
          after={shown.spec}
        />
      </Card>
    </div>
  );
}
