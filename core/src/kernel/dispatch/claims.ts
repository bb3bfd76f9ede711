import type { Claim, ClaimRequest } from "../../store/jobs/claim.ts";
import { StoreUnavailable } from "../../store/records.ts";
import type { Lease } from "../cluster/lease.ts";
import { coalesce } from "../coalesce.ts";
import type { Parts } from "../parts.ts";
import { SYSTEM_QUEUE } from "../queues/names.ts";
import { type QueueSpec, rateOf } from "../queues/spec.ts";

/**
 * Makes this node's claims. One that fails may still have been committed, so after a failure no more are made until
 * whatever the database thinks that the node holds, and it does not, has been handed back.
 */
export class Claims {
  readonly #setup: Parts & { lease: Lease };
  readonly #holders: (() => number[])[];
  #underWay = 0;
  #inDoubt = false;

  constructor(setup: Parts & { lease: Lease }, heldIds: () => number[]) {
    this.#setup = setup;
    this.#holders = [heldIds];
    const settle = coalesce(setup.log, "hand back lost claims", async () => {
      if (!this.#inDoubt || this.underWay) return;
      await setup.store.releaseUnheld(
        setup.lease.id,
        this.#holders.flatMap((held) => held()),
      );
      this.#inDoubt = false;
    });
    setup.events.on("poll", settle);
  }

  get allowed(): boolean {
    return !this.#inDoubt && this.#setup.lease.left() > 0;
  }

  get underWay(): boolean {
    return this.#underWay > 0;
  }

  get holdsNothing(): boolean {
    return !this.underWay && !this.#inDoubt && this.#holders.every((heldIds) => heldIds().length === 0);
  }

  doubt(): void {
    this.#inDoubt = true;
  }

  /** Names another part of the node that holds claimed jobs. */
  addHolder(heldIds: () => number[]): void {
    this.#holders.push(heldIds);
  }

  /** `answered` must take hold of the jobs before it returns. It gets nothing if the claim failed. */
  claim(
    queue: string,
    spec: QueueSpec,
    request: Pick<ClaimRequest, "activities" | "contexts" | "places" | "limit" | "whileAmong">,
    answered: (claim?: Claim) => void,
  ): void {
    const { store, lease } = this.#setup;
    const { concurrency } = spec;
    const holder = { node: lease.node, lease: lease.id };
    const claim = (): Promise<Claim> =>
      store.claim({ ...request, ...holder, queue, upkeep: queue === SYSTEM_QUEUE, concurrency, rate: rateOf(spec) });
    void this.claimBy(claim, answered);
  }

  /** The same for any write that claims jobs. */
  async claimBy<Claimed, Result>(
    write: () => Promise<Claimed>,
    answered: (claimed?: Claimed) => Result,
  ): Promise<Result> {
    this.#underWay++;
    const claimed = await write().catch((err: unknown) => {
      this.#setup.log[err instanceof StoreUnavailable ? "debug" : "error"]({ err }, "could not claim jobs");
      this.doubt();
      return undefined;
    });
    this.#underWay--;
    return answered(claimed);
  }
}
