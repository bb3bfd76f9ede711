import type { SecretView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Api, pathOf } from "../../api/client.ts";
import { words } from "../../i18n/words.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { t } from "./texts.ts";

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
    if (!replacing && existing.some((secret) => secret.name === name)) throw new Error(t.exists(name));
    await api.send("PUT", pathOf("/secrets", name), { value });
  }

  return (
    <ActionDialog
      title={replacing ? `${t.replace} ${replacing}` : t.add}
      confirm={t.store}
      change={save}
      onClose={onClose}
    >
      {!replacing && (
        <label class="field">
          {words.name}
          <input
            required
            pattern="[a-zA-Z0-9][\w.\-]*"
            title={t.nameRule}
            autocomplete="off"
            spellcheck={false}
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
      )}
      <label class="field">
        {t.value}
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
        <input type="checkbox" checked={shown} onChange={() => setShown(!shown)} /> {t.show}
      </label>
    </ActionDialog>
  );
}
