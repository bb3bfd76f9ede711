import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import logo from "./logo.svg";

export function SignIn({ problem, onToken }: { problem?: string; onToken(token: string): void }): VNode {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    document.title = "Sign in · Millrace";
    field.current?.focus();
  }, []);

  function submit(event: Event): void {
    event.preventDefault();
    onToken(field.current?.value.trim() ?? "");
  }

  return (
    <main class="sign-in">
      <form class="card" onSubmit={submit}>
        <img src={logo} alt="" width="40" height="40" />
        <h1>Sign in to Millrace</h1>
        <p class="quiet">
          Open the link that <code>millrace sign-in</code> prints, or paste the token from <code>data/admin-token</code>{" "}
          in the project's folder.
        </p>
        <label class="field">
          Token
          <input ref={field} type="password" autocomplete="off" required />
        </label>
        {problem && (
          <p class="notice broken" role="alert">
            {problem}
          </p>
        )}
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
