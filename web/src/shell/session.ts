import { useEffect, useState } from "preact/hooks";
import { type Api, createApi, Refusal } from "../api/client.ts";
import { links } from "./route.ts";

const STORAGE_KEY = "millrace.token";
const LINK_PREFIX = "#token=";
const WRONG_TOKEN =
  "This node does not accept that token. Check that you copied all of it, and that it is this node's.";
/** `fetch` refuses a header with other characters, in a way that looks like a network fault. */
const SENDABLE = /^[\x20-\x7e]+$/;

export type Session = { kind: "starting" } | { kind: "out"; problem?: string } | { kind: "in"; api: Api };

/** The token of a sign-in link, which is then gone from the address bar, and from what Back returns to. */
function takeLinkToken(): string | null {
  if (!location.hash.startsWith(LINK_PREFIX)) return null;
  // A token may hold "+", which in a query would mean a space.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  history.replaceState(null, "", links.overview);
  return token;
}

export function useSession(): { session: Session; signIn(token: string): Promise<void>; signOut(): void } {
  const [session, setSession] = useState<Session>({ kind: "starting" });

  function end(problem?: string): void {
    sessionStorage.removeItem(STORAGE_KEY);
    setSession({ kind: "out", problem });
  }

  async function signIn(token: string): Promise<void> {
    if (!SENDABLE.test(token)) return end(WRONG_TOKEN);
    sessionStorage.setItem(STORAGE_KEY, token);
    const api = createApi(token, () => {
      if (sessionStorage.getItem(STORAGE_KEY) === token) end(WRONG_TOKEN);
    });
    try {
      await api.get("/nodes", { limit: 1 });
      setSession({ kind: "in", api });
    } catch (error) {
      const refused = error instanceof Refusal && error.problem.status === 401;
      setSession({ kind: "out", problem: refused ? WRONG_TOKEN : (error as Error).message });
    }
  }

  useEffect(() => {
    const first = takeLinkToken() ?? sessionStorage.getItem(STORAGE_KEY);
    if (first) signIn(first);
    else end();

    // A link opened in a tab that already shows the page changes only the fragment.
    const followLink = (): void => {
      const token = takeLinkToken();
      if (token) signIn(token);
    };
    addEventListener("hashchange", followLink);
    return () => removeEventListener("hashchange", followLink);
  }, []);

  return { session, signIn, signOut: () => end() };
}
