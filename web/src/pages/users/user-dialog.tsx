import type { UserView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { GrantFields, grantsFrom, typedGrants } from "../../parts/grants.tsx";
import { TextField } from "../../parts/text-field.tsx";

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
    <ActionDialog title={user ? `Edit ${user.name}` : "Add a user"} confirm="Save user" change={save} onClose={onClose}>
      {!user && <TextField label="Name" value={name} required onValue={setName} />}
      <GrantFields value={grants} none="none: what the provider's rules give" onChange={setGrants} />
      <TextField
        label="Password"
        password="new"
        value={password}
        placeholder={user?.hasPassword ? "Leave empty to keep it" : "12 characters or more; leave empty for none"}
        onValue={setPassword}
      />
      <details class="more-fields" open={Boolean(user?.identity)}>
        <summary>Identity at an OpenID Connect provider</summary>
        <TextField label="Issuer" value={issuer} onValue={setIssuer} />
        <TextField label="Subject" value={subject} onValue={setSubject} />
      </details>
      <label class="check">
        <input type="checkbox" checked={disabled} onChange={() => setDisabled(!disabled)} /> Disabled: cannot sign in,
        and is signed out everywhere
      </label>
    </ActionDialog>
  );
}
