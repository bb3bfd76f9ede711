import type { SecretView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import "./secrets.css";

export const secretPath = (name: string): string => `/secrets/${encodeURIComponent(name)}`;

interface Props {
  replacing?: string;
  existing: SecretView[];
  onClose(): void;
}

export function SecretDialog({ replacing, existing, onClose }: Props): VNode {
  const [name, setName] = useState(replacing ?? "");
  const [value, setValue] = useState("");
  const [shown, setShown] = useState(false);

  async function save(api: Api): Promise<void> {
    if (!replacing && existing.some((secret) => secret.name === name))
      throw new Error(`There is already a secret ${name}. Replace that one, or choose another name.`);
    await api.send("PUT", secretPath(name), { value });
  }

  return (
    <ActionDialog
      title={replacing ? `Replace ${replacing}` : "Add a secret"}
      confirm="Store secret"
      change={save}
      onClose={onClose}
    >
      {!replacing && (
        <label class="field">
          Name
          <input
            required
            pattern="[a-zA-Z0-9][\w.\-]*"
            title="Letters, digits, dots, hyphens and underscores"
            autocomplete="off"
            spellcheck={false}
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
      )}
      <label class="field">
        Value
        {/* A password field would drop the line breaks of a pasted key. */}
        <textarea
          required
          rows={5}
          class={shown ? undefined : "masked"}
          autocomplete="off"
          spellcheck={false}
          value={value}
          onInput={(event) => setValue(event.currentTarget.value)}
        />
      </label>
      <label class="check">
        <input type="checkbox" checked={shown} onChange={() => setShown(!shown)} /> Show what I type
      </label>
    </ActionDialog>
  );
}
