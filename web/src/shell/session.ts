import type { Me, SignInChoices } from "@millrace/sdk/api";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Api, createApi, refusedWith } from "../api/client.ts";
import { link } from "./route.ts";
import { t } from "./texts.ts";

/** `fetch` refuses a header with other characters, in a way that looks like a network fault. */
const SENDABLE = /^[\x20-\x7e]+$/;
/** An admin may change the role meanwhile. */
const ASK_AGAIN_EVERY = 10_000;

export type Credentials = { token: string } | { name: string; password: string };

export type Session =
  | { kind: "starting" }
  | { kind: "out"; providers: SignInChoices["providers"]; problem?: string }
  | { kind: "in"; api: Api; me: Me };

/** What a sign-in link or a provider's answer left in the address. It is then gone from there, and from Back. */
function takeFromAddress(name: "token" | "refused"): string | null {
  if (!location.hash.startsWith(`#${name}=`)) return null;
  // A token may hold "+", which in a query would mean a space.
  const value = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get(name);
  history.replaceState(null, "", link());
  return value;
}

const sentence = (text: string): string => text.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".");

/** The session itself is in a cookie, which the page cannot read. */
function createControls(show: (change: (was: Session) => Session) => void) {
  const stranger = createApi();
  const api = createApi({ onRefused: () => void review() });
  const enter = (me: Me): void => show(() => ({ kind: "in", api, me }));

  async function leave(problem?: string): Promise<void> {
    const choices = await stranger.get<SignInChoices>("/sign-in").catch(() => undefined);
    show(() => ({ kind: "out", providers: choices?.providers ?? [], problem }));
  }

  /** Asks the node who is signed in. One that does not answer signs nobody out. */
  async function review(): Promise<void> {
    try {
      const { signedIn, providers } = await stranger.get<SignInChoices>("/sign-in");
      if (signedIn) return enter(await stranger.get("/me"));
      const problem = t.ended;
      show((was) => (was.kind === "out" ? was : { kind: "out", providers, problem: was.kind === "in" ? problem : "" }));
    } catch (error) {
      show((was) =>
        was.kind === "starting" ? { kind: "out", providers: [], problem: (error as Error).message } : was,
      );
    }
  }

  async function signIn(given: Credentials): Promise<void> {
    const byToken = "token" in given;
    if (byToken && !SENDABLE.test(given.token)) return leave(t.wrongToken);
    try {
      enter(
        await (byToken
          ? createApi(given).send<Me>("POST", "/sign-in/token")
          : stranger.send<Me>("POST", "/sign-in", given)),
      );
    } catch (error) {
      const wrongToken = byToken && refusedWith(error, 401);
      await leave(wrongToken ? t.wrongToken : sentence((error as Error).message));
    }
  }

  /** Throws if the session may still be open. */
  async function signOut(): Promise<void> {
    await stranger.send("POST", "/sign-out").catch((error) => {
      if (!refusedWith(error, 401)) throw error;
    });
    await leave();
  }

  return { signIn, signOut, leave, review };
}

export function useSession(): {
  session: Session;
  signIn(given: Credentials): Promise<void>;
  signOut(): Promise<void>;
} {
  const [session, setSession] = useState<Session>({ kind: "starting" });
  const { signIn, signOut, leave, review } = useMemo(() => createControls(setSession), []);

  useEffect(() => {
    // A link opened in a tab that already shows the page changes only the fragment.
    const followLink = (): boolean => {
      const token = takeFromAddress("token");
      if (token) signIn({ token });
      return Boolean(token);
    };
    const refused = takeFromAddress("refused");
    if (refused) leave(refused === "no-access" ? t.noAccess : t.providerFailed);
    else if (!followLink()) review();
    addEventListener("hashchange", followLink);
    return () => removeEventListener("hashchange", followLink);
  }, [signIn, leave, review]);

  useEffect(() => {
    if (session.kind !== "in") return;
    const timer = setInterval(() => document.hidden || review(), ASK_AGAIN_EVERY);
    return () => clearInterval(timer);
  }, [session.kind, review]);

  return { session, signIn, signOut };
}
