import { ADMIN_TOKEN, type Caller } from "../../kernel/caller.ts";

/** Gives back all but `kept`. */
export type GiveBack = (kept?: number) => void;

export interface Shares {
  eachCaller: number;
  inAll: number;
}

/** Something that callers hold for a while. The admin token gets its share whatever the others hold. */
export class Allowance {
  readonly shares: Shares;
  readonly #held = new Map<Caller["id"], number>();
  readonly #line = new Set<() => void>();
  #total = 0;

  constructor(shares: Shares) {
    this.shares = shares;
  }

  /** Answers with the share that is used up, if one is. */
  take({ id }: Caller, amount = 1): GiveBack | keyof Shares {
    if ((this.#held.get(id) ?? 0) + amount > this.shares.eachCaller) return "eachCaller";
    if (id !== ADMIN_TOKEN.id && this.#total + amount > this.shares.inAll) return "inAll";
    this.#add(id, amount);
    let held = amount;
    return (kept = 0) => {
      this.#add(id, kept - held);
      held = kept;
      for (const tryAgain of this.#line) tryAgain();
    };
  }

  /** Waits until there is enough. Answers with nothing if the caller has gone by then. */
  takeInTurn(caller: Caller, amount: number, gone: AbortSignal): Promise<GiveBack | undefined> {
    return new Promise((resolve) => {
      const tryAgain = (): void => {
        const taken = gone.aborted ? undefined : this.take(caller, amount);
        if (typeof taken === "string") return;
        this.#line.delete(tryAgain);
        gone.removeEventListener("abort", tryAgain);
        resolve(taken);
      };
      this.#line.add(tryAgain);
      gone.addEventListener("abort", tryAgain);
      tryAgain();
    });
  }

  #add(id: Caller["id"], amount: number): void {
    const held = (this.#held.get(id) ?? 0) + amount;
    if (held === 0) this.#held.delete(id);
    else this.#held.set(id, held);
    this.#total += amount;
  }
}
