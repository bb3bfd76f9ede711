import type { UserView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { words } from "../../i18n/words.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { GrantFields, grantsFrom, typedGrants } from "../../parts/grants.tsx";
import { TextField } from "../../parts/text-field.tsx";
import { t } from "./texts.ts";

export const userPath = ({ name }: UserView): string => `/users/${encodeURIComponent(name)}`;

/** Changes `user`, or adds one. */
export function UserDialog({ user, onClose }: { user?: UserView; onClose(): void }): VNode {
  const [name, setName] = useState("");
  const [grants, setGrants] = useState(typedGrants(user));
  const [password, setPassword] = useState("");
  const [issuer, setIssuer] = useState(user?.identity?.issuer ?? "");
  const [subject, setSubject] = useState(user?.identity?.subject ?? "");
  const [disabled, setDisabled] = useState(user?.disabled ?? false);

  function save(api: Api): Promise<unknown> {
    const identity = issuer || subject ? { issuer, subject } : null;
    const fields = { ...grantsFrom(grants), password: password || undefined, identity, disabled };
    return user ? api.send("PATCH", userPath(user), fields) : api.send("POST", "/users", { name, ...fields });
  }

  return (
    <ActionDialog title={user ? `${words.edit} ${user.name}` : t.add} confirm={t.save} change={save} onClose={onClose}>
      {!user && <TextField label={t.name} value={name} required onValue={setName} />}
      <GrantFields value={grants} none={t.noRole} onChange={setGrants} />
      <TextField
        label={words.password}
        password="new"
        value={password}
        placeholder={user?.hasPassword ? t.keepPassword : t.newPassword}
        onValue={setPassword}
      />
      <details class="more-fields" open={Boolean(user?.identity)}>
        <summary>{t.identity}</summary>
        <TextField label={t.issuer} value={issuer} onValue={setIssuer} />
        <TextField label={t.subject} value={subject} onValue={setSubject} />
      </details>
      <label class="check">
        <input type="checkbox" checked={disabled} onChange={() => setDisabled(!disabled)} /> {t.disabledMeans}
      </label>
    </ActionDialog>
  );
}
