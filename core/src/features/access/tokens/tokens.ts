import type { TokenView } from "@millrace/sdk/api";
import { z } from "zod";
import type { Caller } from "../../../kernel/caller.ts";
import { duration, milliseconds } from "../../../kernel/duration.ts";
import { Instant } from "../../../kernel/instant.ts";
import { iso, isoOrNull } from "../../../kernel/iso.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import { parseOrRefuse, Refusal } from "../../../kernel/refusal.ts";
import { checkGrants, Grants } from "../grants.ts";
import { hashOf, newSecret } from "../hashed-secret.ts";
import type { AccessStore } from "../operations.ts";
import type { TokenRecord } from "./queries.ts";

/** Lets secret scanners, and the gate, tell one at sight. */
export const TOKEN_PREFIX = "mlr_";

export const NewToken = Grants.extend({
  name: z.string().regex(/^[^\p{C}]{1,100}$/u, "must be 1 to 100 printable characters"),
  expiresIn: duration({ min: "1ms" }).optional(),
  expiresAt: Instant.optional(),
});

/** A revocation comes as a notice. Should that be missed, it still holds after this long. */
const REREAD_AFTER = 5000;

interface Known {
  caller: Caller;
  expiresAt: number;
}

function viewOf({ id, name, role, grants, createdAt, expiresAt }: TokenRecord): TokenView {
  return {
    id: String(id),
    name,
    role,
    ...JSON.parse(grants),
    createdAt: iso(createdAt),
    expiresAt: isoOrNull(expiresAt),
  };
}

export class Tokens {
  readonly #kernel: Kernel;
  readonly #store: AccessStore;
  /** By hash. Replaced whole at any change, so that a lookup under way cannot put back a revoked token. */
  #known = new Map<string, Known>();

  constructor(kernel: Kernel, store: AccessStore) {
    this.#kernel = kernel;
    this.#store = store;
    let forgotAt = performance.now();
    const forget = (): void => {
      forgotAt = performance.now();
      this.#known = new Map();
    };
    kernel.events.on("changed", ({ what }) => what === "tokens" && forget());
    kernel.events.on("connection", forget);
    kernel.events.on("poll", () => performance.now() - forgotAt >= REREAD_AFTER && forget());
  }

  /** Answers at once for a token that it has seen. */
  identify(token: string, otherwise: () => Caller | Promise<Caller>): Caller | Promise<Caller> {
    const hash = hashOf(token);
    const known = this.#known.get(hash);
    if (known) return this.#unlessExpired(known);
    return this.#read(hash).then((found) => (found ? this.#unlessExpired(found) : otherwise()));
  }

  /** For a session that was begun with the token. */
  async liveCaller(hash: string): Promise<Caller | undefined> {
    const found = await this.#read(hash);
    return found && this.#kernel.clock.now() < found.expiresAt ? found.caller : undefined;
  }

  async list(limit: number, before?: number): Promise<TokenView[]> {
    return (await this.#store.listTokens(limit, before)).map(viewOf);
  }

  async find(id: number): Promise<TokenView | undefined> {
    return (await this.list(1, id + 1)).find((token) => token.id === String(id));
  }

  async create(request: unknown): Promise<{ view: TokenView; token: string }> {
    const { name, role, activities, contexts, expiresIn, expiresAt: at } = parseOrRefuse(NewToken, request);
    checkGrants(this.#kernel, { role, activities, contexts });
    if (expiresIn !== undefined && at !== undefined)
      throw Refusal.invalid({ field: "expiresAt", message: "give either expiresIn or expiresAt, not both" });
    const now = this.#kernel.clock.now();
    const expiresAt =
      at !== undefined ? Date.parse(at) : expiresIn !== undefined ? now + milliseconds(expiresIn) : null;
    if (expiresAt !== null && expiresAt <= now)
      throw Refusal.invalid({ field: "expiresAt", message: "has passed already" });

    const token = TOKEN_PREFIX + newSecret();
    const record = await this.#store.createToken({
      hash: hashOf(token),
      name,
      role,
      grants: JSON.stringify({ activities, contexts }),
      expiresAt,
    });
    return { view: viewOf(record), token };
  }

  /** A new value for the same token, which keeps its jobs and its idempotency keys. The old value ends at once. */
  async rotate(id: number): Promise<{ view: TokenView; token: string } | undefined> {
    const token = TOKEN_PREFIX + newSecret();
    const record = await this.#store.replaceTokenHash(id, hashOf(token));
    return record && { view: viewOf(record), token };
  }

  async revoke(id: number): Promise<TokenView | undefined> {
    const record = await this.#store.deleteToken(id);
    return record && viewOf(record);
  }

  async #read(hash: string): Promise<Known | undefined> {
    const known = this.#known;
    const record = await this.#store.findToken(hash);
    if (!record) return undefined;
    const { name, role, activities, contexts } = viewOf(record);
    const caller = { id: `token:${record.id}`, name, role, activities, contexts };
    const found = { caller, expiresAt: record.expiresAt ?? Infinity };
    known.set(hash, found);
    return found;
  }

  #unlessExpired({ caller, expiresAt }: Known): Caller {
    if (this.#kernel.clock.now() < expiresAt) return caller;
    throw new Refusal("unauthorized", `the token expired at ${iso(expiresAt)}. Ask an admin for a new one.`);
  }
}
