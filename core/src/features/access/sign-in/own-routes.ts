import { Me } from "@millrace/sdk/api";
import { z } from "zod";
import type { Caller } from "../../../kernel/caller.ts";
import { parseOrRefuse, Refusal } from "../../../kernel/refusal.ts";
import { clientAddress } from "../../../routing/client-address.ts";
import { EVERY_ROLE, json, noContent, type Route, route } from "../../../routing/route.ts";
import { withCookies } from "../sessions/site.ts";
import { Password } from "../users/password.ts";
import type { UserRecord } from "../users/queries.ts";
import type { SignInParts } from "./parts.ts";

const PasswordChange = z.strictObject({ current: z.string().max(1024), password: Password });

const isUser = ({ id }: Caller): boolean => id?.startsWith("user:") ?? false;

export function pathOfCaller(caller: Caller): string {
  if (caller.id === null) return "/sign-in";
  return isUser(caller) ? `/users/${caller.name}` : caller.id.replace("token:", "/tokens/");
}

export function meOf({ id, name, role, activities, contexts }: Caller, user?: UserRecord): Me {
  return { id, name, role, activities, contexts, hasPassword: Boolean(user?.password) };
}

/** What callers may know and change of themselves. */
export function ownRoutes({ store, sessions, users, passwords, check, auditFailure }: SignInParts): Route[] {
  const userOf = async (caller: Caller): Promise<UserRecord | undefined> =>
    isUser(caller) ? users.find(caller.name) : undefined;
  const wrongPassword = (): Refusal => Refusal.invalid({ field: "current", message: "is not your password" });

  return [
    route({
      method: "get",
      path: "/me",
      id: "getMe",
      summary: "Read who the caller is, and what it may do",
      roles: EVERY_ROLE,
      answers: { 200: { description: "The caller", schema: Me } },
      handle: async ({ caller }) => json(meOf(caller, await userOf(caller))),
    }),
    route({
      method: "put",
      path: "/me/password",
      id: "changeOwnPassword",
      summary: "Change the signed-in user's password; its other sessions end",
      roles: EVERY_ROLE,
      body: PasswordChange,
      answers: { 204: { description: "Changed; the cookie holds a new session" } },
      async handle({ c, caller, body, audit }) {
        const user = await userOf(caller);
        if (!user?.password) throw new Refusal("conflict", `"${caller.name}" has no password to change`);
        const { current, password } = parseOrRefuse(PasswordChange, body);
        if (!(await check.passes(c, user.name, user, current))) {
          await auditFailure({ user: user.name, address: clientAddress(c), reason: "wrong password for a change" });
          throw wrongPassword();
        }
        const changed = await store.changeUser(user.name, { password: await passwords.hash(password) }, user.password);
        if (!changed || "taken" in changed) throw wrongPassword();
        audit({ target: pathOfCaller(caller), after: { newPassword: true } });
        const cookie = await sessions.beginForUser(c, changed.after);
        return withCookies(noContent(), cookie, check.deviceCookie(c, changed.after));
      },
    }),
  ];
}
