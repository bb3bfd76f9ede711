import { createHmac } from "node:crypto";
import type { Context } from "hono";
import { ADMIN_TOKEN, type Caller } from "../../../kernel/caller.ts";
import type { Clock } from "../../../kernel/clock.ts";
import { Refusal } from "../../../kernel/refusal.ts";
import type { Granted } from "../grants.ts";
import { hashOf, newSecret } from "../hashed-secret.ts";
import type { AccessStore } from "../operations.ts";
import type { Tokens } from "../tokens/tokens.ts";
import type { UserRecord } from "../users/queries.ts";
import { userView } from "../users/users.ts";
import type { Site } from "./site.ts";

/** What a provider said of a user, as far as its rules asked. */
export interface Vouched {
  provider: string;
  issuer: string;
  claims: { claim: string; value: string }[];
}

/** What a session rests on. It is judged anew at each request, so the session ends with it. */
type Basis =
  | { by: "password" }
  | ({ by: "provider" } & Vouched)
  | { by: "token"; hash: string }
  | { by: "admin-token"; seal: string };

export interface SessionSetup {
  store: AccessStore;
  clock: Clock;
  site: Site;
  tokens: Tokens;
  adminToken: string;
  /** In milliseconds. */
  lifetime: number;
  /** What a user who signed in at a provider may do now. */
  grantedBy(vouched: Vouched, user: UserRecord): Granted | undefined;
}

export const userCaller = ({ id, name }: UserRecord): Pick<Caller, "id" | "name"> => ({ id: `user:${id}`, name });

export function ownGrants(user: UserRecord): Granted | undefined {
  const { role, activities, contexts } = userView(user);
  return role === null ? undefined : { role, activities, contexts };
}

/** Who browsers are signed in as. Nothing is cached, so a change holds at once on every node. */
export class Sessions {
  readonly #setup: SessionSetup;

  constructor(setup: SessionSetup) {
    this.#setup = setup;
  }

  /** For a request with a session's cookie. */
  async identify(c: Context): Promise<Caller> {
    const caller = await this.find(c);
    if (!caller) throw new Refusal("unauthorized", "the session has ended. Sign in again.");
    if (c.req.method !== "GET" && c.req.method !== "HEAD") this.#setup.site.checkOrigin(c);
    // A read has no Origin. Another page could not see the answer, but could make the node take a dump.
    else if (c.req.header("sec-fetch-site") === "same-site")
      throw new Refusal("forbidden", "only the node's own pages may use a session");
    return caller;
  }

  async find(c: Context): Promise<Caller | undefined> {
    const { store, site, clock } = this.#setup;
    const secret = site.read(c, "session");
    const found = secret ? await store.findSession(hashOf(secret)) : undefined;
    if (!secret || !found || found.session.expiresAt <= clock.now()) return undefined;
    const caller = await this.#callerOn(JSON.parse(found.session.basis), found.user, secret);
    return caller && { ...caller, signedIn: true };
  }

  /** These two answer with a value for Set-Cookie. */
  beginForUser(c: Context, user: UserRecord, vouched?: Vouched): Promise<string> {
    return this.#begin(c, newSecret(), vouched ? { by: "provider", ...vouched } : { by: "password" }, user);
  }

  beginForToken(c: Context, token: string, { id }: Caller): Promise<string> {
    const secret = newSecret();
    if (id === null) return this.#begin(c, secret, { by: "admin-token", seal: this.#seal(secret) });
    return this.#begin(c, secret, { by: "token", hash: hashOf(token) });
  }

  async end(c: Context): Promise<void> {
    const secret = this.#setup.site.read(c, "session");
    if (secret) await this.#setup.store.deleteSession(hashOf(secret));
  }

  async #begin(c: Context, secret: string, basis: Basis, user?: UserRecord): Promise<string> {
    const { store, site, clock, lifetime } = this.#setup;
    const session = { hash: hashOf(secret), userId: user?.id ?? null, basis: JSON.stringify(basis) };
    if (!(await store.createSession({ ...session, expiresAt: clock.now() + lifetime }, user)))
      throw new Refusal("unauthorized", "the user has just been changed. Sign in again.");
    await this.end(c);
    return site.cookie(c, "session", secret, lifetime);
  }

  async #callerOn(basis: Basis, user: UserRecord | null, secret: string): Promise<Caller | undefined> {
    if (basis.by === "admin-token") return basis.seal === this.#seal(secret) ? ADMIN_TOKEN : undefined;
    if (basis.by === "token") return this.#setup.tokens.liveCaller(basis.hash);
    if (!user) return undefined;
    const granted = basis.by === "provider" ? this.#setup.grantedBy(basis, user) : ownGrants(user);
    return granted && { ...userCaller(user), ...granted };
  }

  /** Not a plain hash of the admin token, which may be a weak one that a copy of the database would give away. */
  #seal(secret: string): string {
    return createHmac("sha256", secret).update(this.#setup.adminToken).digest("base64url");
  }
}
