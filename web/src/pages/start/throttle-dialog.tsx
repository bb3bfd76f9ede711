import type { ThrottleView } from "@millrace/sdk/api";
import type { Fields } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { bodySchema } from "../../api/openapi.ts";
import { faultsOf } from "../../forms/form-context.ts";
import { SchemaForm } from "../../forms/schema-form.tsx";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { hints, labels, t } from "./throttle-texts.ts";

export default function ThrottleDialog({ throttle, onClose }: { throttle: ThrottleView; onClose(): void }): VNode {
  const schema = useLive(bodySchema("saveThrottle"));
  const [before] = useState<Fields>(throttle);
  const [edited, setEdited] = useState<Fields>();
  const { simulate: _switch, ...properties } = schema.value?.properties ?? {};
  const names = Object.keys(properties);
  const settings = edited ?? Object.fromEntries(names.map((name) => [name, before[name]]));

  function save(api: Api): Promise<unknown> {
    // Only what was changed here, so that another's change stays. It takes one setting to configure the throttle.
    const sent = names.filter((name) => settings[name] !== before[name] || (name === "limit" && !throttle.configured));
    return api.send("PUT", "/throttle", Object.fromEntries(sent.map((name) => [name, settings[name] ?? null])));
  }

  return (
    <ActionDialog
      title={t.settingsOf(throttle.node)}
      confirm={words.save}
      wide
      unready={!schema.value}
      change={save}
      onClose={onClose}
    >
      {(error) => (
        <>
          <p>
            {t.slows(throttle.profiles, throttle.queues)} {!throttle.configured && t.unconfigured}
          </p>
          {throttle.fileError && <p class="notice broken">{throttle.fileError}</p>}
          <LoadStatus of={schema} />
          {schema.value && (
            <SchemaForm
              schema={{ type: "object", properties, required: names }}
              value={settings}
              onChange={(changed) => setEdited(changed as Fields)}
              faults={faultsOf(error)}
              labels={labels}
              hints={hints}
            />
          )}
        </>
      )}
    </ActionDialog>
  );
}
