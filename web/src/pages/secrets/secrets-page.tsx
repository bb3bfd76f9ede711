import type { SecretView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { ActionDialog } from "../../parts/dialog.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading } from "../../parts/heading.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { SecretDialog, secretPath } from "./secret-dialog.tsx";

type Asking = { to: "save"; name?: string } | { to: "delete"; name: string };

export function SecretsPage(): VNode {
  const secrets = useLive({ key: "secrets", load: (api) => api.all<SecretView>("/secrets") });
  const [asking, setAsking] = useState<Asking>();
  const close = (): void => setAsking(undefined);
  return (
    <>
      <Heading title="Secrets">
        <div class="buttons">
          <button type="button" class="primary" onClick={() => setAsking({ to: "save" })}>
            Add a secret…
          </button>
        </div>
      </Heading>
      <Card title="Stored secrets">
        <LoadStatus of={secrets} />
        {secrets.value?.length === 0 && (
          <p class="empty">
            There are no secrets yet. Jobs and definitions use them by name, and no value is ever shown.
          </p>
        )}
        {Boolean(secrets.value?.length) && (
          <table>
            <thead>
              <tr>
                <th>Name</th>
                <th>Changed</th>
                <th aria-label="Actions" />
              </tr>
            </thead>
            <tbody>
              {secrets.value?.map(({ name, updatedAt }) => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  <td data-label="Changed">
                    <RelativeTime at={updatedAt} />
                  </td>
                  <td>
                    <div class="buttons">
                      <button
                        type="button"
                        aria-label={`Replace ${name}`}
                        onClick={() => setAsking({ to: "save", name })}
                      >
                        Replace
                      </button>
                      <button
                        type="button"
                        aria-label={`Delete ${name}`}
                        onClick={() => setAsking({ to: "delete", name })}
                      >
                        Delete…
                      </button>
                    </div>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Card>
      {asking?.to === "save" && <SecretDialog replacing={asking.name} existing={secrets.value ?? []} onClose={close} />}
      {asking?.to === "delete" && (
        <ActionDialog
          title={`Delete the secret ${asking.name}?`}
          confirm="Delete secret"
          destructive
          change={(api) => api.send("DELETE", secretPath(asking.name))}
          onClose={close}
        >
          <p>Jobs that ask for it will fail. Its value cannot be brought back.</p>
        </ActionDialog>
      )}
    </>
  );
}
