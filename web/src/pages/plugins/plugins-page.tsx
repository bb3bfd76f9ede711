import type { PluginView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Api, pathOf } from "../../api/client.ts";
import { texts } from "../../i18n/texts.ts";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { ActionButton, DialogButton } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { Heading } from "../../parts/heading.tsx";
import { lazy } from "../../parts/lazy.tsx";
import { Prose } from "../../parts/prose.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { link } from "../../shell/route.ts";

const ConfigDialog = lazy(() => import("./config-dialog.tsx"));

const t = texts({
  unconfigured: ["Not configured", "Bez konfigurace", "Bez konfigurácie"],
  configure: ["Configure", "Nastavit", "Nastaviť"],
  plugin: ["Plugin", "Plugin", "Plugin"],
  loaded: ["Loaded plugins", "Načtené pluginy", "Načítané pluginy"],
  failed: (name: string) => [
    `The plugin ${name} failed to load`,
    `Plugin ${name} se nepodařilo načíst`,
    `Plugin ${name} sa nepodarilo načítať`,
  ],
  isExcluded: ["Excluded", "Vyřazen", "Vyradený"],
  exclude: ["Exclude", "Vyřadit", "Vyradiť"],
  include: ["Include", "Zahrnout", "Zahrnúť"],
  excluded: [
    "The jobs of an excluded plugin wait, except in a context that lists the plugin.",
    "Úlohy vyřazeného pluginu čekají, pokud neběží v kontextu, který plugin výslovně uvádí.",
    "Úlohy vyradeného pluginu čakajú, ak nebežia v kontexte, ktorý plugin výslovne uvádza.",
  ],
  reload: ["Reload", "Načíst znovu", "Načítať znova"],
  reloaded: (loaded: number, failed: number) => [
    `This node has reloaded its plugins: ${loaded} loaded, ${failed} failed. Other nodes keep theirs.`,
    `Tento uzel znovu načetl své pluginy. Načteno: ${loaded}, selhalo: ${failed}. Ostatní uzly si ponechávají své.`,
    `Tento uzol znova načítal svoje pluginy. Načítané: ${loaded}, zlyhalo: ${failed}. Ostatné uzly si ponechávajú svoje.`,
  ],
  setBack: (name: string) => [
    `The new version of the plugin ${name} failed to load, so the earlier one serves`,
    `Novou verzi pluginu ${name} se nepodařilo načíst, a tak běží předchozí`,
    `Novú verziu pluginu ${name} sa nepodarilo načítať, a tak beží predchádzajúca`,
  ],
  privileged: ["Privileged", "Privilegovaná", "Privilegovaná"],
  start: ["Start a job", "Spustit úlohu", "Spustiť úlohu"],
});

const didNotLoad = ({ state, error }: PluginView): boolean => error !== null && state !== "unconfigured";

function LoadError({ plugin: { name, state, error } }: { plugin: PluginView }): VNode {
  return (
    <section class="notice broken" aria-label={`${t.plugin} ${name}`}>
      <strong>{state === "failed" ? t.failed(name) : t.setBack(name)}</strong>{" "}
      {error && <code>{error.line === null ? error.file : `${error.file}:${error.line}`}</code>}
      <pre>{error?.message}</pre>
    </section>
  );
}

export default function PluginsPage(): VNode {
  const plugins = useLive(sources.plugins);
  const activities = useLive(sources.activities);
  const [reloaded, setReloaded] = useState<PluginView[]>();
  const failed = reloaded?.filter(didNotLoad).length ?? 0;
  async function reload(api: Api): Promise<void> {
    setReloaded(undefined);
    setReloaded((await api.send<{ items: PluginView[] }>("POST", "/plugins/reload")).items);
  }
  const troubledFirst = plugins.value
    ?.filter(({ state }) => state !== "failed")
    .sort((a, b) => Number(b.error !== null) - Number(a.error !== null));
  return (
    <>
      <Heading title={words.plugins}>
        <div class="buttons">
          <ActionButton label={t.reload} change={reload} />
        </div>
      </Heading>
      {reloaded && (
        <p class={`notice ${failed > 0 ? "queued" : "succeeded"}`} role="alert">
          {t.reloaded(reloaded.length - failed, failed)}
        </p>
      )}
      {plugins.value?.filter(didNotLoad).map((plugin) => (
        <LoadError key={plugin.file} plugin={plugin} />
      ))}
      <Card title={t.loaded} aside={<span class="quiet">{t.excluded}</span>}>
        <LiveTable
          of={{ ...plugins, value: troubledFirst }}
          empty={words.none}
          keyOf={({ name }) => name}
          columns={[
            {
              label: t.plugin,
              cell: ({ name, version, background, state, error }) => (
                <>
                  {name} {version && <span class="quiet">{version} </span>}
                  {state === "unconfigured" && (
                    <span class={`badge ${error ? "broken" : "cancelled"}`}>{t.unconfigured}</span>
                  )}{" "}
                  {!background && <span class="badge queued">{t.isExcluded}</span>}
                </>
              ),
            },
            {
              label: words.description,
              class: "note",
              cell: ({ description, state, error }) => (
                <>
                  <Prose text={description ?? ""} />
                  {error && state === "unconfigured" && (
                    <p class="error-text">
                      <Prose text={error.message} />
                    </p>
                  )}
                </>
              ),
            },
            { label: words.activities, cell: ({ activities }) => activities.length },
            { label: words.extensions, class: "long", cell: ({ extensions }) => extensions.join(", ") },
          ]}
          actions={({ name, background, configurable }) => (
            <>
              {configurable && (
                <DialogButton
                  label={t.configure}
                  of={name}
                  dialog={(close) => <ConfigDialog name={name} onClose={close} />}
                />
              )}
              <ActionButton
                label={background ? t.exclude : t.include}
                of={name}
                change={(api) => api.send("PUT", pathOf("/plugins", name), { background: !background })}
              />
            </>
          )}
        />
      </Card>
      <Card title={words.activities}>
        <LiveTable
          of={activities}
          empty={words.none}
          keyOf={({ name }) => name}
          columns={[
            {
              label: words.activity,
              cell: ({ name, privileged }) => (
                <>
                  <a href={link("jobs", { activity: name })}>{name}</a>{" "}
                  {privileged && <span class="badge scheduled">{t.privileged}</span>}
                </>
              ),
            },
            { label: words.description, class: "note", cell: ({ description }) => <Prose text={description ?? ""} /> },
          ]}
          actions={({ name }) => (
            <a class="button small" aria-label={`${t.start} ${name}`} href={link("jobs", "new", { activity: name })}>
              {t.start}
            </a>
          )}
        />
      </Card>
    </>
  );
}
