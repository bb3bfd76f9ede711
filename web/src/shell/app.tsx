import type { VNode } from "preact";
import { Frame } from "./frame.tsx";
import { useSession } from "./session.ts";
import { SignIn } from "./sign-in.tsx";

export function App(): VNode | null {
  const { session, signIn, signOut } = useSession();
  switch (session.kind) {
    case "starting":
      return null;
    case "out":
      return <SignIn problem={session.problem} onToken={signIn} />;
    case "in":
      return <Frame api={session.api} onSignOut={signOut} />;
  }
}
