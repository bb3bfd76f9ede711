import type { NodeState } from "../../store/records.ts";
import { coalesce } from "../coalesce.ts";
import type { Parts } from "../parts.ts";
import { quote, Refusal, unknownName } from "../refusal.ts";
import { claimName } from "./claim-name.ts";
import { DEAD_AFTER, LEASE_LASTS, type Lease } from "./lease.ts";
import { type Load, type Node, type Profile, readNode } from "./nodes.ts";

const BEAT_EVERY = 2000;
/** A change of load is told sooner than the next beat, but no more often than this. */
const LOOK_EVERY = 250;

export interface MembershipSetup extends Parts {
  lease: Lease;
  /** Whether other nodes can use the database. If not, nobody can take this node's jobs, and its lease never runs out. */
  shared: boolean;
  profile(): Profile;
  load(): Load;
}

/** This node's row among the nodes: its lease, its heartbeat, and the rescue of jobs that have lost theirs. */
export class Membership {
  readonly #setup: MembershipSetup;
  readonly #beat: () => Promise<void>;
  #state: NodeState = "up";
  #draining = false;
  #told = { at: -Infinity, text: "" };
  #polledAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #lapseTimer: NodeJS.Timeout | undefined;
  /** Since when heartbeats have been arriving without a break, by the monotonic clock. */
  #inTouchSince: number | undefined;

  constructor(setup: MembershipSetup) {
    const { events, log, lease } = setup;
    this.#setup = setup;
    this.#beat = coalesce(log, "send a heartbeat", () => this.#renew());
    events.on(
      "poll",
      coalesce(log, "rescue the jobs of dead nodes", () => this.#rescue()),
    );
    events.on("drain", ({ node }) => node === lease.node && void this.#beatNow());
    events.on("connection", () => void this.#beatNow());
  }

  /** Whether the node is in service, and its last heartbeat reached the database. */
  get ready(): boolean {
    return this.#inTouchSince !== undefined && this.#state === "up" && !this.#draining;
  }

  async join(): Promise<void> {
    await this.#takeLease();
    // A node that has just started has seen no outage, so it need not wait before it rescues.
    this.#inTouchSince = -Infinity;
    await this.#renew();
    await this.#rescue();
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
    const { store, lease, load, profile } = this.#setup;
    const all = (await store.listNodes()).map(readNode);
    return all.map((node) => (node.lease === lease.id ? { ...node, ...profile(), ...load() } : node));
  }

  async node(name: string): Promise<Node> {
    const all = await this.nodes();
    const node = all.find((each) => each.name === name);
    if (node) return node;
    throw new Refusal(
      "not-found",
      `the node ${unknownName(
        name,
        all.map((each) => each.name),
        "GET /api/v1/nodes lists them.",
      )}`,
    );
  }

  /** A draining node claims nothing, and lets its running jobs end. */
  async setDraining(name: string, draining: boolean): Promise<void> {
    const { state } = await this.node(name);
    if (!(await this.#setup.store.setDraining(name, draining)))
      throw new Refusal("conflict", `the node ${quote(name)} is ${state}. Start it first.`);
    if (name === this.#setup.lease.node) await this.#beatNow();
  }

  async #beatNow(): Promise<void> {
    // Replaced, not changed: a heartbeat that is under way dates the lease by the old one.
    this.#told = { ...this.#told, at: -Infinity };
    if (this.#timer) await this.#beat();
  }

  async #takeLease(): Promise<void> {
    const { lease, profile, load, shared } = this.#setup;
    const replaces = lease.id;
    lease.replace();
    const described = {
      profile: JSON.stringify(profile()),
      load: JSON.stringify(load()),
      draining: Number(this.#draining),
    };
    await claimName(this.#setup, { name: lease.node, lease: lease.id, replaces, ...described }, profile(), shared);
  }

  async #renew(): Promise<void> {
    const { store, lease, clock, log } = this.#setup;
    const beat = {
      lease: lease.id,
      state: this.#state,
      load: JSON.stringify(this.#setup.load()),
      profile: JSON.stringify(this.#setup.profile()),
    };
    const told = { at: performance.now(), text: JSON.stringify(beat) };
    const changed = told.text !== this.#told.text;
    if (!changed && this.#inTouchSince !== undefined && told.at - this.#told.at < BEAT_EVERY - LOOK_EVERY / 2) return;

    const askedAt = clock.local();
    this.#told = told;
    const answer = await store.heartbeat({ ...beat, changed }).catch((err: unknown) => {
      if (this.#inTouchSince !== undefined) log.error({ err }, "lost touch with the database");
      this.#inTouchSince = undefined;
      throw err;
    });
    if (answer) {
      clock.correct(answer.now, askedAt);
      this.#renewed(told.at, answer.draining);
    } else if (this.#state !== "stopped") {
      log.error("the other nodes took this one for dead, and run its jobs now; joining again");
      this.#inTouchSince = undefined;
      lease.extendTo(0);
      this.#setup.events.emit("lease", { held: false });
      await this.#takeLease();
    }
  }

  #renewed(sentAt: number, draining: boolean): void {
    const { lease, events, log, shared } = this.#setup;
    const wasAway = this.#inTouchSince === undefined;
    if (wasAway) log.info("in touch with the database again");
    // The timer below does not fire in time in a process that was frozen.
    if (this.#timer && lease.left() <= 0) events.emit("lease", { held: false });
    this.#inTouchSince ??= performance.now();
    lease.extendTo(shared ? sentAt + LEASE_LASTS : Infinity);
    events.emit("lease", { held: true });

    clearTimeout(this.#lapseTimer);
    if (shared) {
      this.#lapseTimer = setTimeout(() => {
        log.error("no heartbeat has reached the database for too long; stopping the running jobs");
        this.#inTouchSince = undefined;
        events.emit("lease", { held: false });
      }, lease.left());
    }
    if (draining !== this.#draining) {
      this.#draining = draining;
      log.info(draining ? "draining: no more jobs are claimed" : "taking jobs again");
      events.emit("draining", draining);
    }
    if (this.#state === "stopped" || (!wasAway && sentAt - this.#polledAt < BEAT_EVERY / 2)) return;
    this.#polledAt = sentAt;
    events.emit("poll");
  }

  async #rescue(): Promise<void> {
    const { store, lease, log, shared } = this.#setup;
    // After an outage the others need time to be heard again, and to send the outcomes that they hold.
    if (performance.now() - (this.#inTouchSince ?? Infinity) < DEAD_AFTER) return;
    const jobs = await store.rescue(lease.id, shared ? DEAD_AFTER : null);
    if (jobs > 0) log.warn({ jobs }, "handed back the jobs of a node that is gone");
  }
}
