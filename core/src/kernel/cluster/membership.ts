import { type NodeState, StoreFull } from "../../store/records.ts";
import { coalesce } from "../coalesce.ts";
import type { Parts } from "../parts.ts";
import { quote, Refusal } from "../refusal.ts";
import { noSuchName } from "../usual-refusals.ts";
import { claimName } from "./claim-name.ts";
import { LEASE_LASTS, type Lease } from "./lease.ts";
import { type Load, type Node, readNode, type Traits } from "./nodes.ts";
import { Rescuer } from "./rescuer.ts";

const BEAT_EVERY = 2000;
/** A change of load is told sooner than the next beat, but no more often than this. */
const LOOK_EVERY = 250;

export interface MembershipSetup extends Parts {
  lease: Lease;
  /** Whether other nodes can use the database. If not, nobody can take this node's jobs, and its lease never runs out. */
  shared: boolean;
  traits(): Traits;
  load(): Load;
}

/** This node's row among the nodes: its lease, its heartbeat, and whether it is draining. */
export class Membership {
  readonly #setup: MembershipSetup;
  readonly #beat: () => Promise<void>;
  readonly #rescuer: Rescuer;
  #state: NodeState = "up";
  #toldToDrain = false;
  #draining = false;
  /** The last heartbeat that arrived. */
  #told = "";
  #sentAt = -Infinity;
  #polledAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #lapseTimer: NodeJS.Timeout | undefined;
  #inTouch = false;
  /** The others have ended its lease, and it has no new one yet. */
  #ousted = false;

  constructor(setup: MembershipSetup) {
    const { events, log, lease } = setup;
    this.#setup = setup;
    this.#beat = coalesce(log, "send a heartbeat", () => this.#renew());
    this.#rescuer = new Rescuer(setup);
    events.on("drain", ({ node }) => node === lease.node && void this.#beatNow());
    events.on("connection", () => void this.#beatNow());
  }

  /** Whether the node is in service, and its last heartbeat reached the database. */
  get ready(): boolean {
    return this.#inTouch && this.#state === "up" && !this.#draining;
  }

  async join(): Promise<void> {
    await this.#takeLease();
    this.#inTouch = true;
    this.#rescuer.started();
    await this.#renew();
    await this.#rescuer.rescue();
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
    clearTimeout(this.#lapseTimer);
  }

  /** All nodes, with this one's load as it is now. */
  async nodes(): Promise<Node[]> {
    const { store, lease, load, traits } = this.#setup;
    const all = (await store.listNodes()).map(readNode);
    return all.map((node) => (node.lease === lease.id ? { ...node, ...traits(), ...load() } : node));
  }

  async node(name: string): Promise<Node> {
    const all = await this.nodes();
    const node = all.find((each) => each.name === name);
    if (node) return node;
    const known = all.map((each) => each.name);
    throw noSuchName("node", name, known);
  }

  /** A draining node claims nothing, and lets its running jobs end. */
  async setDraining(name: string, draining: boolean): Promise<void> {
    const { state } = await this.node(name);
    if (!(await this.#setup.store.setDraining(name, draining)))
      throw new Refusal("conflict", `the node ${quote(name)} is ${state}. Start it first.`);
    if (name === this.#setup.lease.node) await this.#beatNow();
  }

  async #beatNow(): Promise<void> {
    this.#sentAt = -Infinity;
    if (this.#timer) await this.#beat();
  }

  async #takeLease(): Promise<void> {
    const { lease, traits, shared } = this.#setup;
    const replaces = lease.id;
    lease.replace();
    const joining = { name: lease.node, lease: lease.id, replaces, draining: Number(this.#toldToDrain) };
    await claimName(this.#setup, { ...joining, ...this.#describe(this.#load()) }, traits(), shared);
  }

  /** While another node has taken the name, this one runs nothing and tries again with every beat. */
  async #rejoin(): Promise<void> {
    const { store, lease, log } = this.#setup;
    if (!this.#ousted) log.error("the other nodes took this one for dead, and run its jobs now; joining again");
    this.#ousted = true;
    this.#lapse();
    const last = (await store.listNodes()).find((node) => node.lease === lease.id);
    if (last) this.#toldToDrain = last.draining === 1;
    if (this.#state === "up") await this.#takeLease();
  }

  #load(): Load {
    const load = this.#setup.load();
    return { ...load, still: load.still && this.#toldToDrain };
  }

  #describe(load: Load): { load: string; profile: string } {
    return { load: JSON.stringify(load), profile: JSON.stringify(this.#setup.traits()) };
  }

  async #renew(): Promise<void> {
    const { store, lease, clock, log } = this.#setup;
    const load = this.#load();
    const beat = { lease: lease.id, state: this.#state, ...this.#describe(load) };
    const text = JSON.stringify(beat);
    const changed = text !== this.#told;
    const sentAt = performance.now();
    if (!changed && this.#inTouch && sentAt - this.#sentAt < BEAT_EVERY - LOOK_EVERY / 2) return;

    const askedAt = clock.local();
    this.#sentAt = sentAt;
    const answer = await store.heartbeat({ ...beat, changed: changed && !this.#ousted }).catch((err: unknown) => {
      // A node that is alone needs no row to keep its lease, and its polls are what finds out that there is room again.
      if (err instanceof StoreFull && !this.#setup.shared) return { now: askedAt, draining: this.#toldToDrain };
      if (this.#inTouch) log.error({ err }, "lost touch with the database");
      this.#inTouch = false;
      throw err;
    });
    if (!answer) return this.#state === "stopped" ? undefined : this.#rejoin();
    this.#told = text;
    clock.correct(answer.now, askedAt);
    this.#toldToDrain = answer.draining;
    // A node goes back to work only once its row has stopped saying `still`, or the next drain would seem done at once.
    this.#setDraining(answer.draining || load.still);
    if (load.still && !answer.draining) void this.#beat();
    this.#renewed(sentAt);
  }

  #setDraining(draining: boolean): void {
    if (draining === this.#draining) return;
    this.#draining = draining;
    this.#setup.log.info(draining ? "draining: no more jobs are claimed" : "taking jobs again");
    this.#setup.events.emit("draining", draining);
  }

  #lapse(): void {
    this.#inTouch = false;
    this.#setup.lease.extendTo(0);
    this.#setup.events.emit("lease", { held: false });
  }

  #renewed(sentAt: number): void {
    const { lease, events, log, shared } = this.#setup;
    // The timer below does not fire in time in a process that was frozen.
    if (this.#timer && lease.left() <= 0) this.#lapse();
    const wasAway = !this.#inTouch;
    if (wasAway) {
      log.info("in touch with the database again");
      this.#rescuer.cameBack();
    }
    this.#inTouch = true;
    this.#ousted = false;
    lease.extendTo(shared ? sentAt + LEASE_LASTS : Infinity);
    events.emit("lease", { held: true });

    clearTimeout(this.#lapseTimer);
    if (shared) {
      this.#lapseTimer = setTimeout(() => {
        log.error("no heartbeat has reached the database for too long; stopping the running jobs");
        this.#lapse();
      }, lease.left());
    }
    if (this.#state === "stopped" || (!wasAway && sentAt - this.#polledAt < BEAT_EVERY / 2)) return;
    this.#polledAt = sentAt;
    events.emit("poll");
  }
}
