import type { NodeState } from "../../store/records.ts";
import { coalesce } from "../coalesce.ts";
import type { Load } from "../dispatch/dispatcher.ts";
import type { Parts } from "../parts.ts";
import type { Lease } from "./lease.ts";
import { type Node, type Profile, readNode } from "./nodes.ts";

const BEAT_EVERY = 2000;
/** A change of load is told sooner than the next beat, but no more often than this. */
const LOOK_EVERY = 500;

export interface MembershipSetup extends Parts {
  lease: Lease;
  profile(): Profile;
  load(): Load;
}

/** This node's row among the nodes: its lease, its heartbeat, and the rescue of jobs that have lost theirs. */
export class Membership {
  readonly #setup: MembershipSetup;
  readonly #beat: () => Promise<void>;
  #state: NodeState = "up";
  #told = { at: 0, state: "", load: "", profile: "" };
  #timer: NodeJS.Timeout | undefined;
  #inTouch = false;

  constructor(setup: MembershipSetup) {
    this.#setup = setup;
    this.#beat = coalesce(setup.log, "send a heartbeat", () => this.#renew());
  }

  /** Whether the node is in service, and its last heartbeat reached the database. */
  get ready(): boolean {
    return this.#inTouch && this.#state === "up";
  }

  async join(): Promise<void> {
    const { store, lease, log, profile, load } = this.#setup;
    lease.replace();
    await store.join({
      name: lease.node,
      lease: lease.id,
      profile: JSON.stringify(profile()),
      load: JSON.stringify(load()),
    });
    // The database file is this node's alone, so every other lease in it has ended.
    const jobs = await store.rescue(lease.id, Number.MIN_SAFE_INTEGER / 2);
    if (jobs > 0) log.info({ jobs }, "resuming the jobs that were interrupted");
    await this.#renew();
    this.#timer = setInterval(() => void this.#beat(), LOOK_EVERY);
  }

  announceStop(): void {
    this.#state = "stopping";
    void this.#beat();
  }

  async leave(): Promise<void> {
    clearInterval(this.#timer);
    this.#state = "stopped";
    await this.#beat();
  }

  /** All nodes, with this one's load as it is now. */
  async nodes(): Promise<Node[]> {
    const { store, lease, load, profile } = this.#setup;
    return (await store.listNodes())
      .map(readNode)
      .map((node) => (node.lease === lease.id ? { ...node, ...profile(), ...load() } : node));
  }

  async #renew(): Promise<void> {
    const { store, lease, events, log } = this.#setup;
    const told = {
      at: performance.now(),
      state: this.#state,
      load: JSON.stringify(this.#setup.load()),
      profile: JSON.stringify(this.#setup.profile()),
    };
    const due = told.at - this.#told.at >= BEAT_EVERY - LOOK_EVERY / 2;
    const changed =
      told.state !== this.#told.state || told.load !== this.#told.load || told.profile !== this.#told.profile;
    if (!due && !changed && this.#inTouch) return;

    try {
      await store.heartbeat({ lease: lease.id, state: told.state, load: told.load, profile: told.profile, changed });
    } catch (err) {
      if (this.#inTouch) log.error({ err }, "lost touch with the database");
      this.#inTouch = false;
      throw err;
    }
    this.#inTouch = true;
    this.#told = told;
    lease.extendTo(Infinity);
    events.emit("lease", { held: true });
    if (this.#state !== "stopped") events.emit("poll");
  }
}
