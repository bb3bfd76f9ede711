import { Me, SignInChoices } from "@millrace/sdk/api";
import { z } from "zod";
import { parseOrRefuse, Refusal } from "../../../kernel/refusal.ts";
import { bearerOf } from "../../../routing/bearer.ts";
import { clientAddress } from "../../../routing/client-address.ts";
import { EVERY_ROLE, json, noContent, type Route, route } from "../../../routing/route.ts";
import { ownGrants, userCaller } from "../sessions/sessions.ts";
import { withCookies } from "../sessions/site.ts";
import { meOf, pathOfCaller } from "./own-routes.ts";
import type { SignInParts } from "./parts.ts";

const Credentials = z.strictObject({ name: z.string().max(1024), password: z.string().max(1024) });
const headers = { Origin: "The node's own, as a browser sends it" };
const answers = { 200: { description: "Signed in; the session is in a cookie", schema: Me } };

export function signInRoutes(parts: SignInParts, providers: () => SignInChoices["providers"]): Route[] {
  const { site, sessions, users, check, record, auditFailure } = parts;
  return [
    route({
      method: "get",
      path: "/sign-in",
      id: "getSignIn",
      summary: "Learn whether this browser is signed in, and how it could be",
      roles: "open",
      answers: { 200: { description: "The ways to sign in", schema: SignInChoices } },
      handle: async ({ c }) =>
        json({ signedIn: Boolean(await sessions.find(c)), publicUrl: site.publicUrl, providers: providers() }),
    }),
    route({
      method: "post",
      path: "/sign-in",
      id: "signIn",
      summary: "Sign a browser in with a name and a password",
      roles: "open",
      headers,
      body: Credentials,
      answers,
      async handle({ c, body }) {
        site.checkOrigin(c);
        const { name, password } = parseOrRefuse(Credentials, body);
        const address = clientAddress(c);
        const user = await users.find(name);
        if (!(await check.passes(c, name, user, password)) || !user) {
          const reason = !user ? "unknown name" : user.disabled ? "disabled" : "wrong password";
          await auditFailure({ user: user?.name, address, reason });
          throw new Refusal("unauthorized", "the name or the password is wrong, or the user is disabled");
        }
        const granted = ownGrants(user);
        if (!granted) {
          await auditFailure({ user: user.name, address, reason: "no role" });
          throw new Refusal("forbidden", `"${user.name}" has no role. Ask an admin for one.`);
        }
        const cookie = await sessions.beginForUser(c, user);
        const caller = { ...userCaller(user), ...granted };
        await record(caller, { action: "signIn", target: pathOfCaller(caller), after: { address, role: caller.role } });
        return withCookies(json(meOf(caller, user)), cookie, check.deviceCookie(c, user));
      },
    }),
    route({
      method: "post",
      path: "/sign-in/token",
      id: "signInByToken",
      summary: "Sign a browser in as the token that it sends; the session ends with the token",
      roles: EVERY_ROLE,
      headers,
      answers,
      async handle({ c, caller, audit }) {
        site.checkOrigin(c);
        const token = bearerOf(c);
        // Or a stolen session could renew itself for ever.
        if (token === undefined) throw new Refusal("forbidden", "send the header `Authorization: Bearer <token>`");
        const cookie = await sessions.beginForToken(c, token, caller);
        audit({ target: pathOfCaller(caller), after: { address: clientAddress(c), role: caller.role } });
        return withCookies(json(meOf(caller)), cookie);
      },
    }),
    route({
      method: "post",
      path: "/sign-out",
      id: "signOut",
      summary: "End this browser's session",
      roles: EVERY_ROLE,
      audited: false,
      answers: { 204: { description: "Ended, if there was one" } },
      async handle({ c, caller, audit }) {
        await sessions.end(c);
        if (caller.signedIn) audit({ target: pathOfCaller(caller), before: { address: clientAddress(c) } });
        return withCookies(noContent(), site.cookie(c, "session", "", 0));
      },
    }),
  ];
}
