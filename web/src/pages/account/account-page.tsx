import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Card } from "../../parts/card.tsx";
import { ActionDialog } from "../../parts/dialog.tsx";
import { Grants, ROLE_MEANINGS } from "../../parts/grants.tsx";
import { Heading } from "../../parts/heading.tsx";
import { TextField } from "../../parts/text-field.tsx";
import { useMe } from "../../shell/me.ts";

function PasswordDialog({ onChanged, onClose }: { onChanged(): void; onClose(): void }): VNode {
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  return (
    <ActionDialog
      title="Change your password"
      confirm="Change password"
      change={(api) => api.send("PUT", "/me/password", { current, password }).then(onChanged)}
      onClose={onClose}
    >
      <TextField label="Current password" password="current" value={current} required onValue={setCurrent} />
      <TextField
        label="New password"
        password="new"
        value={password}
        required
        placeholder="12 characters or more"
        onValue={setPassword}
      />
    </ActionDialog>
  );
}

export function AccountPage(): VNode {
  const me = useMe();
  const [asking, setAsking] = useState(false);
  const [changed, setChanged] = useState(false);
  return (
    <>
      <Heading title={me.name}>
        {me.hasPassword && (
          <div class="buttons">
            <button type="button" onClick={() => setAsking(true)}>
              Change password…
            </button>
          </div>
        )}
      </Heading>
      {changed && (
        <p class="notice succeeded" role="alert">
          Your password is changed, and your other browsers are signed out.
        </p>
      )}
      <Card title="Access">
        <dl class="facts padded">
          <dt>Signed in as</dt>
          <dd>{me.id?.startsWith("user:") ? "a user" : "a token"}</dd>
          <dt>Role</dt>
          <dd>
            <Grants of={me} />: {ROLE_MEANINGS[me.role]}
          </dd>
        </dl>
      </Card>
      {asking && <PasswordDialog onChanged={() => setChanged(true)} onClose={() => setAsking(false)} />}
    </>
  );
}
