import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { oneAtATime } from "../../../kernel/one-at-a-time.ts";
import { TooMany } from "../../../kernel/refusal.ts";

export const Password = z.string().min(12).max(1024);

interface Cost {
  N: number;
  r: number;
  p: number;
}

/** 32 MB, three times over. Each hash names its own cost, so this can rise later. */
const COST: Cost = { N: 2 ** 15, r: 8, p: 3 };
const MOST_WAITING = 32;

const written = ({ N, r, p }: Cost, salt: Buffer, key: Buffer): string =>
  ["scrypt", N, r, p, salt.toString("base64url"), key.toString("base64url")].join("$");

/** Hashes off the event loop, and one at a time: more would take the memory, and the threads that files and DNS need. */
export class Passwords {
  readonly #decoy = written(COST, randomBytes(16), randomBytes(32));
  readonly #inTurn = oneAtATime();
  #waiting = 0;

  async hash(password: string): Promise<string> {
    const salt = randomBytes(16);
    return written(COST, salt, await this.#derive(password, salt, COST));
  }

  /** Does the same work when there is no hash, so that its time does not tell whether a user exists. */
  async matches(password: string, hash: string | null | undefined): Promise<boolean> {
    const [, N, r, p, salt = "", key = ""] = (hash ?? this.#decoy).split("$");
    const cost = { N: Number(N), r: Number(r), p: Number(p) };
    const derived = await this.#derive(password, Buffer.from(salt, "base64url"), cost);
    return timingSafeEqual(derived, Buffer.from(key, "base64url"));
  }

  #derive(password: string, salt: Buffer, cost: Cost): Promise<Buffer> {
    if (this.#waiting >= MOST_WAITING) throw new TooMany("the node is busy checking passwords. Try again shortly.", 5);
    this.#waiting++;
    const derive = (): Promise<Buffer> =>
      new Promise((resolve, reject) => {
        // Keyboards differ in how they compose accented letters.
        scrypt(password.normalize("NFKC"), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r }, (error, key) =>
          error ? reject(error) : resolve(key),
        );
      });
    return this.#inTurn(derive).finally(() => this.#waiting--);
  }
}
