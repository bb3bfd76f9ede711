import type { PluginSettingsView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Api, pathOf } from "../../api/client.ts";
import { same } from "../../definitions/merge.ts";
import { faultsOf } from "../../forms/form-context.ts";
import { ValueForm } from "../../forms/schema-form.tsx";
import { texts } from "../../i18n/texts.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { LoadStatus } from "../../parts/failure.tsx";

const t = texts({
  title: (name: string) => [`Configure ${name}`, `Nastavit ${name}`, `Nastaviť ${name}`],
  config: ["Configuration", "Konfigurace", "Konfigurácia"],
  applies: [
    "Jobs that start from now on get it, and the plugin's continuous services start anew.",
    "Dostanou ji úlohy spuštěné od této chvíle a nepřetržité služby pluginu se spustí znovu.",
    "Dostanú ju úlohy spustené od tejto chvíle a nepretržité služby pluginu sa spustia znova.",
  ],
  remove: ["Remove the configuration", "Konfiguraci odstranit", "Konfiguráciu odstrániť"],
  overtaken: [
    "Someone has changed this configuration meanwhile. Open it again to see their change.",
    "Někdo tuto konfiguraci mezitím změnil. Otevřete ji znovu, abyste změnu viděli.",
    "Niekto túto konfiguráciu medzitým zmenil. Otvorte ju znova, aby ste zmenu videli.",
  ],
});

export default function ConfigDialog({ name, onClose }: { name: string; onClose(): void }): VNode {
  const path = pathOf("/plugins", name);
  const loaded = useLive<PluginSettingsView>({ key: path, load: (api) => api.get(path), held: true });
  const [edited, setEdited] = useState<unknown>();
  const [removing, setRemoving] = useState(false);
  const saved = loaded.value?.config;
  const config = edited ?? saved ?? {};

  async function save(api: Api): Promise<void> {
    if (!same((await api.get<PluginSettingsView>(path)).config, saved)) throw new Error(t.overtaken);
    await api.send("PUT", path, { config: removing ? null : config });
  }

  return (
    <ActionDialog
      title={t.title(name)}
      confirm={removing ? words.remove : words.save}
      destructive={removing}
      wide
      unready={!loaded.value}
      change={save}
      onClose={onClose}
    >
      {(error) => (
        <>
          <LoadStatus of={loaded} />
          {loaded.value && !removing && (
            <ValueForm
              label={t.config}
              schema={loaded.value.schema}
              value={config}
              onChange={setEdited}
              faults={faultsOf(error, "config")}
            />
          )}
          {!removing && <p class="quiet">{t.applies}</p>}
          {saved && (
            <label class="check">
              <input type="checkbox" checked={removing} onChange={() => setRemoving(!removing)} /> {t.remove}
            </label>
          )}
        </>
      )}
    </ActionDialog>
  );
}
