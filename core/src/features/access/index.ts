import { z } from "zod";
import { Definitions } from "../../kernel/definitions/definitions.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { bearerOf } from "../../routing/bearer.ts";
import { definitionRoutes } from "../../routing/definitions.ts";
import type { Gate } from "../../routing/gate.ts";
import { ADMINS, type Route } from "../../routing/route.ts";
import { auditRecorder } from "./audit/recorder.ts";
import { auditRoutes } from "./audit/routes.ts";
import type { AccessStore } from "./operations.ts";
import { providerKind } from "./providers/kind.ts";
import { grantsOf } from "./providers/role-rules.ts";
import { providerRoutes } from "./providers/routes.ts";
import { Sessions } from "./sessions/sessions.ts";
import { Site } from "./sessions/site.ts";
import { failureAudit } from "./sign-in/failure-audit.ts";
import { ownRoutes } from "./sign-in/own-routes.ts";
import type { SignInParts } from "./sign-in/parts.ts";
import { PasswordCheck } from "./sign-in/password-check.ts";
import { signInRoutes } from "./sign-in/routes.ts";
import { tokenRoutes } from "./tokens/routes.ts";
import { TOKEN_PREFIX, Tokens } from "./tokens/tokens.ts";
import { Passwords } from "./users/password.ts";
import { userRoutes } from "./users/routes.ts";
import { Users } from "./users/users.ts";

export { createTransactionLog } from "./audit/seals/index.ts";

export interface AccessOptions {
  /** Where browsers reach the node, if that is not where it listens. */
  publicUrl?: string;
  /** In milliseconds. */
  sessionLifetime: number;
}

const STRANGER = { id: null, name: "not signed in" };

/** Tokens, users, sessions and the audit. Whoever it does not know is left to `inner`, the gate of `adminToken`. */
export async function createAccess(
  kernel: Kernel,
  inner: Gate,
  { publicUrl, sessionLifetime: lifetime, adminToken }: AccessOptions & { adminToken: string },
): Promise<{ gate: Gate; routes: Route[] }> {
  const { clock, secrets } = kernel;
  const store = kernel.store as AccessStore;
  const providers = new Definitions(kernel, providerKind(kernel));
  await providers.load();
  kernel.definitions.push(providers as Definitions);

  const site = new Site(publicUrl);
  const tokens = new Tokens(kernel, store);
  const passwords = new Passwords();
  const users = new Users(kernel, store, passwords);
  const sessions = new Sessions({
    store,
    clock,
    site,
    tokens,
    adminToken,
    lifetime,
    grantedBy: (vouched, user) => grantsOf(providers.find(vouched.provider)?.spec, vouched, user),
  });
  const toAudit = auditRecorder(kernel, store);
  const record: Gate["record"] = (who, deed) => inner.record(who, deed).then(() => toAudit(who, deed));
  const check = new PasswordCheck(store, passwords, site);
  const auditFailure = failureAudit(
    (deed) => record(STRANGER, deed),
    () => clock.now(),
  );
  const parts: SignInParts = { store, site, sessions, users, passwords, check, record, auditFailure };

  return {
    gate: {
      identify(c) {
        const bearer = bearerOf(c);
        if (bearer?.startsWith(TOKEN_PREFIX)) return tokens.identify(bearer, () => inner.identify(c));
        return bearer === undefined && site.read(c, "session") ? sessions.identify(c) : inner.identify(c);
      },
      record,
    },
    routes: [
      ...signInRoutes(parts, () => providers.all().map(({ name, spec }) => ({ name, label: spec.label ?? name }))),
      ...providerRoutes(parts, providers, secrets),
      ...ownRoutes(parts),
      ...userRoutes(users),
      ...tokenRoutes(tokens),
      ...definitionRoutes({
        definitions: providers,
        path: "/providers",
        readers: ADMINS,
        status: z.object({}),
        statusesOf: async (names) => names.map(() => ({})),
      }),
      ...auditRoutes(store),
    ],
  };
}
