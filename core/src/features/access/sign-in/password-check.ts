import { createHmac } from "node:crypto";
import type { Context } from "hono";
import { DAY } from "../../../kernel/days.ts";
import { TooMany } from "../../../kernel/refusal.ts";
import { clientAddress } from "../../../routing/client-address.ts";
import { hashOf, newSecret } from "../hashed-secret.ts";
import type { AccessStore } from "../operations.ts";
import type { Site } from "../sessions/site.ts";
import type { Passwords } from "../users/password.ts";
import type { UserRecord } from "../users/queries.ts";
import { networkOf } from "./backoff.ts";
import type { Counter } from "./queries.ts";

const DEVICE_LASTS = 365 * DAY;

/** Keyed by the password's hash, so that a new password makes strangers of all the browsers that knew the old one. */
const deviceMark = (nonce: string, hash: string): string =>
  `${nonce}.${createHmac("sha256", hash).update(nonce).digest("base64url")}`;

/** Checks passwords, and slows down whoever guesses. */
export class PasswordCheck {
  readonly #store: AccessStore;
  readonly #passwords: Passwords;
  readonly #site: Site;

  constructor(store: AccessStore, passwords: Passwords, site: Site) {
    this.#store = store;
    this.#passwords = passwords;
    this.#site = site;
  }

  /** An unknown name, and a disabled user, take the same steps as a wrong password. */
  async passes(c: Context, name: string, user: UserRecord | undefined, password: string): Promise<boolean> {
    const counters = this.#countersOf(c, name.toLowerCase(), user);
    // The read keeps a flood of refused guesses away from the database's writer.
    const wait = (await this.#store.waitToGuess(counters)) || (await this.#store.chargeGuess(counters));
    const seconds = Math.ceil(wait / 1000);
    if (wait > 0) throw new TooMany(`there were too many wrong passwords. Try again in ${seconds} s.`, seconds);
    if (!(await this.#passwords.matches(password, user?.password)) || user?.disabled) return false;
    await this.#store.refundGuess(counters);
    return true;
  }

  /** Marks a browser as having known the user's password. Strangers' guesses then never make it wait. */
  deviceCookie(c: Context, user: UserRecord): string {
    return this.#site.cookie(c, "device", deviceMark(newSecret(), user.password as string), DEVICE_LASTS);
  }

  #countersOf(c: Context, name: string, user: UserRecord | undefined): Counter[] {
    const counter = (kind: Counter["kind"], ...of: string[]): Counter => ({
      kind,
      hash: hashOf(JSON.stringify([kind, ...of])),
    });
    const mark = this.#site.read(c, "device") ?? "";
    const expected = deviceMark(mark.split(".")[0] as string, user?.password ?? newSecret());
    if (hashOf(mark) === hashOf(expected)) return [counter("guesser", mark)];
    const network = networkOf(clientAddress(c));
    return [counter("guesser", name, network), counter("name", name), counter("address", network)];
  }
}
