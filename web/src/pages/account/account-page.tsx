import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { texts } from "../../i18n/texts.ts";
import { words } from "../../i18n/words.ts";
import { DialogButton } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { ActionDialog } from "../../parts/dialog.tsx";
import { Facts } from "../../parts/facts.tsx";
import { Grants, ROLE_MEANINGS } from "../../parts/grants.tsx";
import { Heading } from "../../parts/heading.tsx";
import { TextField } from "../../parts/text-field.tsx";
import { useMe } from "../../shell/me.ts";

const t = texts({
  change: ["Change password", "Změnit heslo", "Zmeniť heslo"],
  changeTitle: ["Change your password", "Změna hesla", "Zmena hesla"],
  current: ["Current password", "Současné heslo", "Súčasné heslo"],
  next: ["New password", "Nové heslo", "Nové heslo"],
  length: ["12 characters or more", "Alespoň 12 znaků", "Aspoň 12 znakov"],
  changed: [
    "Your password is changed, and your other browsers are signed out.",
    "Heslo je změněno a vaše ostatní prohlížeče jsou odhlášeny.",
    "Heslo je zmenené a vaše ostatné prehliadače sú odhlásené.",
  ],
  access: ["Access", "Přístup", "Prístup"],
  signedInAs: ["Signed in as", "Přihlášení jako", "Prihlásenie ako"],
  user: ["a user", "uživatel", "používateľ"],
  token: ["a token", "token", "token"],
});

function PasswordDialog({ onChanged, onClose }: { onChanged(): void; onClose(): void }): VNode {
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  return (
    <ActionDialog
      title={t.changeTitle}
      confirm={t.change}
      change={(api) => api.send("PUT", "/me/password", { current, password }).then(onChanged)}
      onClose={onClose}
    >
      <TextField label={t.current} password="current" value={current} required onValue={setCurrent} />
      <TextField label={t.next} password="new" value={password} required placeholder={t.length} onValue={setPassword} />
    </ActionDialog>
  );
}

export default function AccountPage(): VNode {
  const me = useMe();
  const [changed, setChanged] = useState(false);
  const role = (
    <>
      <Grants of={me} />: {ROLE_MEANINGS[me.role]}
    </>
  );
  return (
    <>
      <Heading title={me.name}>
        {me.hasPassword && (
          <div class="buttons">
            <DialogButton
              label={t.change}
              dialog={(close) => <PasswordDialog onChanged={() => setChanged(true)} onClose={close} />}
            />
          </div>
        )}
      </Heading>
      {changed && (
        <p class="notice succeeded" role="alert">
          {t.changed}
        </p>
      )}
      <Card title={t.access}>
        <Facts
          of={[
            [t.signedInAs, me.id?.startsWith("user:") ? t.user : t.token],
            [words.role, role],
          ]}
        />
      </Card>
    </>
  );
}
