import type { SignInRefusal } from "@millrace/sdk/api";
import type { Context } from "hono";
import { z } from "zod";
import type { Definitions } from "../../../kernel/definitions/definitions.ts";
import type { Secrets } from "../../../kernel/secrets/secrets.ts";
import { clientAddress } from "../../../routing/client-address.ts";
import { nameIn, type Route, route } from "../../../routing/route.ts";
import { newSecret } from "../hashed-secret.ts";
import { userCaller } from "../sessions/sessions.ts";
import { withCookies } from "../sessions/site.ts";
import type { Failure } from "../sign-in/failure-audit.ts";
import type { SignInParts } from "../sign-in/parts.ts";
import { identityText, userView } from "../users/users.ts";
import type { CodeFlow, Handshake } from "./code-flow.ts";
import { enrol } from "./enrol.ts";
import type { ProviderSpec } from "./kind.ts";
import { claimsThatCount, grantsOf } from "./role-rules.ts";

const HANDSHAKE_LASTS = 10 * 60_000;

const redirect = (location: string): Response =>
  new Response(null, { status: 303, headers: { location, "cache-control": "no-store" } });

/** openid-client's own messages are general, and the particulars are in the cause. */
function reasonOf({ message, cause, error }: Error & { error?: unknown }): string {
  const parts = [message, cause instanceof Error && cause.message, typeof error === "string" && error];
  return parts.filter(Boolean).join(": ").slice(0, 300);
}

/** Signing in at a provider. A browser navigates here, so a failure leads back to the page. */
export function providerRoutes(parts: SignInParts, providers: Definitions<ProviderSpec>, secrets: Secrets): Route[] {
  const { store, site, sessions, record, auditFailure } = parts;
  let loaded: Promise<CodeFlow> | undefined;
  const codeFlow = (): Promise<CodeFlow> =>
    (loaded ??= import("./code-flow.ts").then(({ CodeFlow }) => new CodeFlow(secrets)));

  function handshakeOf(c: Context, secret: string): Handshake {
    const provider = providers.get(nameIn(c));
    return { provider, secret, redirectUri: `${site.url(c)}/api/v1/sign-in/providers/${provider.name}/callback` };
  }

  async function refuse(c: Context, why: SignInRefusal, failure: Omit<Failure, "address">): Promise<Response> {
    await auditFailure({ ...failure, address: clientAddress(c), provider: c.req.param("name") });
    return redirect(`${site.url(c)}/#refused=${why}`);
  }

  async function begin(c: Context, handshake: Handshake): Promise<Response> {
    const location = await (await codeFlow()).begin(handshake);
    return withCookies(redirect(location), site.cookie(c, "flow", handshake.secret, HANDSHAKE_LASTS));
  }

  async function finish(c: Context, handshake: Handshake): Promise<Response> {
    if (handshake.secret === "") throw new Error("the browser did not begin this sign-in, or took over 10 minutes");
    const { name: provider, spec } = handshake.provider;
    const { identity, sources } = await (await codeFlow()).finish(handshake, new URL(c.req.url).search);
    const vouched = { provider, issuer: spec.issuer, claims: claimsThatCount(spec.roles, sources) };
    const known = await store.findUserByIdentity(identityText(identity));
    const granted = grantsOf(spec, vouched, known);
    if (known?.disabled) return refuse(c, "no-access", { user: known.name, reason: "disabled" });
    if (!granted) return refuse(c, "no-access", { user: known?.name, reason: "no role", ...identity });

    const user = known ?? (await enrol(store, identity, sources));
    const target = `/users/${user.name}`;
    if (!known) await record(userCaller(user), { action: "createUser", target, after: userView(user) });
    const cookie = await sessions.beginForUser(c, user, vouched);
    const after = { address: clientAddress(c), role: granted.role, provider };
    await record(userCaller(user), { action: "signIn", target, after });
    return withCookies(redirect(`${site.url(c)}/`), cookie, site.cookie(c, "flow", "", 0));
  }

  const orBackToThePage = (c: Context, step: Promise<Response>): Promise<Response> =>
    step.catch((error) => refuse(c, "failed", { reason: reasonOf(error) }));

  return [
    route({
      method: "get",
      path: "/sign-in/providers/{name}",
      id: "beginProviderSignIn",
      summary: "Send a browser to an OpenID Connect provider",
      roles: "open",
      answers: { 303: { description: "To the provider; or to the page, if the provider does not answer" } },
      handle: ({ c }) => orBackToThePage(c, begin(c, handshakeOf(c, newSecret()))),
    }),
    route({
      method: "get",
      path: "/sign-in/providers/{name}/callback",
      id: "finishProviderSignIn",
      summary: "Where the provider sends the browser back to",
      roles: "open",
      query: z.looseObject({ code: z.string().optional(), state: z.string().optional() }),
      answers: { 303: { description: "To the page; signed in, unless its fragment says `refused`" } },
      handle: ({ c }) => orBackToThePage(c, finish(c, handshakeOf(c, site.read(c, "flow") ?? ""))),
    }),
  ];
}
