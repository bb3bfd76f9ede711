import type { TokenView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { words } from "../../i18n/words.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { GrantFields, grantsFrom, typedGrants } from "../../parts/grants.tsx";
import { TextField } from "../../parts/text-field.tsx";
import { t } from "./texts.ts";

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
    <ActionDialog title={t.make} confirm={t.makeToken} change={create} onClose={onClose}>
      <TextField label={words.name} value={name} required placeholder={t.purpose} onValue={setName} />
      <GrantFields value={grants} onChange={setGrants} />
      <TextField label={t.expiresIn} value={expiresIn} placeholder={t.expiryHint} onValue={setExpiresIn} />
    </ActionDialog>
  );
}
