import { sql } from "drizzle-orm";
import type { Drizzle } from "../database.ts";

const BLOCK = 1000;

/** Hands out ids from blocks, so that most commits need not write the counter. A restart skips the rest of a block. */
export class IdBlocks {
  #next = 0;
  #left = 0;

  async reserve(db: Drizzle, count: number): Promise<number[]> {
    if (count > this.#left) {
      const more = count + BLOCK;
      const [row] = await db.values<[number]>(sql`update id_counter set last_id = last_id + ${more} returning last_id`);
      const first = (row as [number])[0] - more + 1;
      if (first !== this.#next + this.#left) [this.#next, this.#left] = [first, 0];
      this.#left += more;
    }
    const first = this.#next;
    this.#next += count;
    this.#left -= count;
    return new Array(count).fill(first).map((id, index) => id + index);
  }

  /** After a transaction has failed, since that may be the one that took the block. */
  forget(): void {
    this.#left = 0;
  }
}
