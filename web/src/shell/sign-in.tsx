import type { SignInChoices } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { words } from "../i18n/words.ts";
import { Prose } from "../parts/prose.tsx";
import logo from "./logo.svg";
import { Preferences } from "./preferences.tsx";
import type { Credentials } from "./session.ts";
import { t } from "./texts.ts";

interface Props {
  providers: SignInChoices["providers"];
  problem?: string;
  onSignIn(given: Credentials): Promise<void>;
}

export function SignIn({ providers, problem, onSignIn }: Props): VNode {
  const first = useRef<HTMLInputElement>(null);
  const [busy, setBusy] = useState(false);
  useEffect(() => {
    document.title = `${t.signIn} · Millrace`;
    first.current?.focus();
  }, []);

  function submit(event: Event): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const { token, name = "", password = "" } = Object.fromEntries(form) as Record<string, string>;
    setBusy(true);
    onSignIn(token ? { token: token.trim() } : { name: name.trim(), password }).finally(() => setBusy(false));
  }

  return (
    <main class="sign-in">
      <div class="card">
        <img src={logo} alt="" width="40" height="40" />
        <h1>{t.signInTo}</h1>
        {problem && (
          <p class="notice broken" role="alert">
            {problem}
          </p>
        )}
        {providers.map(({ name, label }) => (
          <button key={name} type="button" onClick={() => location.assign(`api/v1/sign-in/providers/${name}`)}>
            {t.signInWith(label)}
          </button>
        ))}
        <form onSubmit={submit}>
          <label class="field">
            {t.userName}
            <input ref={first} name="name" autocomplete="username" autocapitalize="none" required />
          </label>
          <label class="field">
            {words.password}
            <input name="password" type="password" autocomplete="current-password" required />
          </label>
          <button type="submit" class="primary" aria-busy={busy}>
            {t.signIn}
          </button>
        </form>
        <form class="by-token" onSubmit={submit}>
          <p class="quiet">
            <Prose text={t.tokenHint} />
          </p>
          <label class="field">
            {words.token}
            <input name="token" type="password" autocomplete="off" required />
          </label>
          <button type="submit" aria-busy={busy}>
            {t.useToken}
          </button>
        </form>
      </div>
      <Preferences />
    </main>
  );
}
