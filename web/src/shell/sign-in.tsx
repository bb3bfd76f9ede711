import type { SignInChoices } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import logo from "./logo.svg";
import type { Credentials } from "./session.ts";

interface Props {
  providers: SignInChoices["providers"];
  problem?: string;
  onSignIn(given: Credentials): Promise<void>;
}

export function SignIn({ providers, problem, onSignIn }: Props): VNode {
  const first = useRef<HTMLInputElement>(null);
  const [busy, setBusy] = useState(false);
  useEffect(() => {
    document.title = "Sign in · Millrace";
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
        <h1>Sign in to Millrace</h1>
        {problem && (
          <p class="notice broken" role="alert">
            {problem}
          </p>
        )}
        {providers.map(({ name, label }) => (
          <button key={name} type="button" onClick={() => location.assign(`api/v1/sign-in/providers/${name}`)}>
            Sign in with {label}
          </button>
        ))}
        <form onSubmit={submit}>
          <label class="field">
            Name
            <input ref={first} name="name" autocomplete="username" autocapitalize="none" required />
          </label>
          <label class="field">
            Password
            <input name="password" type="password" autocomplete="current-password" required />
          </label>
          <button type="submit" class="primary" aria-busy={busy}>
            Sign in
          </button>
        </form>
        <form class="by-token" onSubmit={submit}>
          <p class="quiet">
            Or open the link that <code>millrace sign-in</code> prints, or paste a token, such as the one in{" "}
            <code>data/admin-token</code>.
          </p>
          <label class="field">
            Token
            <input name="token" type="password" autocomplete="off" required />
          </label>
          <button type="submit" aria-busy={busy}>
            Use the token
          </button>
        </form>
      </div>
    </main>
  );
}
