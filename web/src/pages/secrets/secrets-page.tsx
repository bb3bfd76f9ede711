import type { Rotated, SecretView } from "@millrace/sdk/api";
import { Plus } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { pathOf } from "../../api/client.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { ConfirmButton, DialogButton } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { Heading } from "../../parts/heading.tsx";
import { Prose } from "../../parts/prose.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { SecretDialog } from "./secret-dialog.tsx";
import { t } from "./texts.ts";

export default function SecretsPage(): VNode {
  const secrets = useLive({ key: "secrets", load: (api) => api.all<SecretView>("/secrets") });
  const [rotated, setRotated] = useState<Rotated>();
  const dialog = (replacing?: string) => (close: () => void) => (
    <SecretDialog replacing={replacing} existing={secrets.value ?? []} onClose={close} />
  );
  return (
    <>
      <Heading title={words.secrets}>
        <div class="buttons">
          <ConfirmButton
            label={t.rotate}
            title={t.rotateTitle}
            confirm={t.rotate}
            destructive
            change={(api) => api.send<Rotated>("POST", "/secret-key/rotate").then(setRotated)}
          >
            <p>{t.rotateMeans}</p>
          </ConfirmButton>
          <DialogButton label={t.add} icon={Plus} primary dialog={dialog()} />
        </div>
      </Heading>
      {rotated && (
        <p class="notice succeeded" role="alert">
          {t.rotated(rotated.secrets)} {!rotated.newOutsideKey && <Prose text={t.sameOutsideKey} />}
        </p>
      )}
      <Card title={t.stored}>
        <LiveTable
          of={secrets}
          empty={t.empty}
          keyOf={({ name }) => name}
          columns={[
            { label: words.name, cell: ({ name }) => name },
            { label: t.changed, cell: ({ updatedAt }) => <RelativeTime at={updatedAt} /> },
          ]}
          actions={({ name }) => (
            <>
              <DialogButton label={t.replace} of={name} dialog={dialog(name)} />
              <ConfirmButton
                label={words.delete}
                of={name}
                title={t.deleteTitle(name)}
                confirm={t.delete}
                destructive
                change={(api) => api.send("DELETE", pathOf("/secrets", name))}
              >
                <p>{t.deleteMeans}</p>
              </ConfirmButton>
            </>
          )}
        />
      </Card>
    </>
  );
}
