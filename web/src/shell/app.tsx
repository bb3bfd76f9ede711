import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { language } from "../i18n/language.ts";
import { usePreferences } from "../i18n/preference.ts";
import { Frame } from "./frame.tsx";
import { MeContext } from "./me.ts";
import { theme } from "./preferences.tsx";
import { useSession } from "./session.ts";
import { SignIn } from "./sign-in.tsx";

export function App(): VNode | null {
  usePreferences();
  useLayoutEffect(() => {
    document.documentElement.lang = language.get();
    document.documentElement.dataset.theme = theme.get();
  });
  const { session, signIn, signOut } = useSession();
  switch (session.kind) {
    case "starting":
      return null;
    case "out":
      return <SignIn providers={session.providers} problem={session.problem} onSignIn={signIn} />;
    case "in":
      return (
        <MeContext.Provider value={session.me}>
          {/* What was loaded for one role must not stay on show for another. */}
          <Frame key={`${session.me.id} ${session.me.role}`} api={session.api} onSignOut={signOut} />
        </MeContext.Provider>
      );
  }
}
