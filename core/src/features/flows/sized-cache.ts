/** What an entry costs besides its text. */
const OVERHEAD = 200;

/** Holds values up to a total size of their JSON, and drops those that were used longest ago. The newest always stays. */
export class SizedCache<Value> {
  readonly #entries = new Map<string, { value: Value; size: number }>();
  #room: number;

  constructor(characters: number) {
    this.#room = characters;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    if (entry && this.#entries.delete(key)) this.#entries.set(key, entry);
    return entry?.value;
  }

  set(key: string, value: Value, characters: number): Value {
    this.#drop(key);
    this.#room -= characters + OVERHEAD;
    for (const oldest of this.#entries.keys()) {
      if (this.#room >= 0) break;
      this.#drop(oldest);
    }
    this.#entries.set(key, { value, size: characters + OVERHEAD });
    return value;
  }

  #drop(key: string): void {
    this.#room += this.#entries.get(key)?.size ?? 0;
    this.#entries.delete(key);
  }
}
