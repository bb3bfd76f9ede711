import type { TokenView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { GrantFields, grantsFrom, typedGrants } from "../../parts/grants.tsx";
import { TextField } from "../../parts/text-field.tsx";

export type Issued = TokenView & { token: string };

export function TokenDialog({ onIssued, onClose }: { onIssued(issued: Issued): void; onClose(): void }): VNode {
  const [name, setName] = useState("");
  const [grants, setGrants] = useState(typedGrants());
  const [expiresIn, setExpiresIn] = useState("");
  const create = (api: Api): Promise<void> =>
    api
      .send<Issued>("POST", "/tokens", { name, ...grantsFrom(grants), expiresIn: expiresIn || undefined })
      .then(onIssued);

  return (
    <ActionDialog title="Make a token" confirm="Make token" change={create} onClose={onClose}>
      <TextField label="Name" value={name} required placeholder="What will use it" onValue={setName} />
      <GrantFields value={grants} onChange={setGrants} />
      <TextField
        label="Expires in"
        value={expiresIn}
        placeholder="Such as 90d; leave empty for never"
        onValue={setExpiresIn}
      />
    </ActionDialog>
  );
}
