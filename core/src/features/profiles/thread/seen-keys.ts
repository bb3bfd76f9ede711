import { createHash } from "node:crypto";

/** A set of texts that takes 16 to 32 bytes for each, however long. It knows them by 64 bits of a hash. */
export class SeenKeys {
  #slots = new BigUint64Array(16);
  #count = 0;

  has(key: string): boolean {
    return this.#count > 0 && this.#slots[this.#slotOf(hashOf(key))] !== 0n;
  }

  add(key: string): void {
    if (++this.#count * 2 > this.#slots.length) {
      const old = this.#slots;
      this.#slots = new BigUint64Array(old.length * 2);
      for (const hash of old) if (hash !== 0n) this.#slots[this.#slotOf(hash)] = hash;
    }
    const hash = hashOf(key);
    this.#slots[this.#slotOf(hash)] = hash;
  }

  /** The one that has it, or the free one where it belongs. */
  #slotOf(hash: bigint): number {
    const mask = this.#slots.length - 1;
    let at = Number(hash & BigInt(mask));
    while (this.#slots[at] !== 0n && this.#slots[at] !== hash) at = (at + 1) & mask;
    return at;
  }
}

const hashOf = (key: string): bigint => createHash("sha256").update(key).digest().readBigUInt64LE() || 1n;
