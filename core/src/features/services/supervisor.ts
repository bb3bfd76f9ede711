import { setTimeout as sleep } from "node:timers/promises";
import { coalesce } from "../../kernel/coalesce.ts";
import { milliseconds } from "../../kernel/duration.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { SYSTEM_QUEUE } from "../../kernel/queues/names.ts";
import { StoreUnavailable } from "../../store/records.ts";
import { Alarms } from "./alarms.ts";
import { changeOf } from "./alerts.ts";
import { Keeper } from "./keeper.ts";
import { ANYWHERE } from "./names.ts";
import { type Candidate, obstacleTo } from "./obstacle.ts";
import type { ServiceStore } from "./operations.ts";
import type { Seat } from "./schema.ts";
import { dueAt, LATE_AFTER, newSeat, nextRunAt } from "./seat.ts";
import { KILLER, MASTER } from "./spec.ts";
import { startCycleHere } from "./starter.ts";
import { isAbandoned, type Surveyed, survey } from "./survey.ts";
import { isGroup, type Service, type Tree } from "./tree.ts";
import { WAKE } from "./wake.ts";

/** A service that this node has never known of may be news that is still on its way. */
const UNKNOWN_FOR = 60_000;
const AFTER_A_FAILURE = 2000;
/** Each pass reads every seat, so passes are kept apart by this many milliseconds for each. */
const REST_A_SEAT = 0.25;
const LONGEST_TIMER = 2 ** 31 - 1;

/** MASTER's work. Every node does it, and the seats' versions let only one of them make each change. */
export class Supervisor {
  readonly keeper: Keeper;
  /** Resolves once all that was due has been seen to. */
  readonly look: () => Promise<void>;
  readonly #kernel: Kernel;
  readonly #store: ServiceStore;
  readonly #tree: () => Tree;
  readonly #here: Candidate;
  readonly #alarms = new Alarms();
  readonly #starting = new Map<string, Promise<void>>();
  /** By SID: from when its seats may go if the service is not there. */
  readonly #dropFrom = new Map<string, number>();
  #state: "new" | "working" | "stopped" = "new";
  #restsUntil = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(kernel: Kernel, tree: () => Tree) {
    const { log, identity, plugins } = kernel;
    this.#kernel = kernel;
    this.#store = kernel.store as ServiceStore;
    this.#tree = tree;
    this.#here = { ...identity, has: (activity) => plugins.runnable.has(activity) };
    this.keeper = new Keeper(kernel);
    this.look = coalesce(log, "look after the services", () => this.#pass());
  }

  /** From here on the node is held while MASTER is stopped. */
  async load(): Promise<void> {
    const { events } = this.#kernel;
    events.on("changed", ({ what }) => {
      if (what.startsWith(WAKE)) this.#ring(what.slice(WAKE.length), 0);
      else if (what === "services") void this.look();
    });
    events.on("jobs", ({ queue, stage }) => queue === SYSTEM_QUEUE && stage !== "running" && void this.look());
    for (const event of ["definition-live", "plugins-changed", "draining", "connection", "disk"] as const)
      events.on(event, this.look);
    await this.#pass();
  }

  start(): Promise<void> {
    this.#state = "working";
    return this.look();
  }

  async stop(): Promise<void> {
    this.#state = "stopped";
    await Promise.all([this.look(), this.started()]);
  }

  /** The cycles that were about to start have. */
  async started(): Promise<void> {
    await Promise.all(this.#starting.values());
  }

  wake(sid: string, at = 0): void {
    const { log, cycles } = this.#kernel;
    const service = this.#state === "working" ? this.#tree().find(sid) : undefined;
    const movable = service && !service.system?.onEachNode;
    const elsewhere = movable && (!cycles.accepting || obstacleTo(this.#kernel, service, [this.#here]));
    if (elsewhere && at === 0 && this.#kernel.identity.shared)
      this.#store.wakeElsewhere(sid).catch((err) => log.debug({ err }, `could not wake ${sid}`));
    else this.#ring(sid, at);
  }

  #ring(sid: string, at: number): void {
    this.#alarms.set(sid, at, this.#kernel.clock.now());
    if (this.#state === "working") void this.look();
  }

  async #pass(): Promise<void> {
    const { clock, hold } = this.#kernel;
    this.#lookIn(AFTER_A_FAILURE);
    if (this.#state === "stopped") return;
    if (this.#restsUntil > performance.now()) await sleep(this.#restsUntil - performance.now());
    const records = await this.#store.readServices();
    this.#restsUntil = performance.now() + records.seats.length * REST_A_SEAT;
    const tree = this.#tree();
    const now = clock.now();
    const { seats, heldSince } = survey(tree, records, now);
    hold.set(heldSince !== undefined, heldSince);
    if (this.#state !== "working") return;

    const writes: Promise<unknown>[] = this.#missingSeats(tree, seats, now).map((seat) =>
      this.#store.saveSeat(changeOf(seat, seat)),
    );
    for (const { seat, current } of seats)
      if (seat.state === "not-responding" && current.killAt !== null && !current.doomed)
        this.#alarms.set(KILLER, current.killAt, now);

    let nextAt = now + milliseconds(tree.get(MASTER).spec.every as string);
    // No event tells that a node may claim again after an error.
    if (!this.#kernel.cycles.accepting) nextAt = Math.min(nextAt, now + AFTER_A_FAILURE);
    for (const each of seats) {
      const { seat, current, service } = each;
      this.keeper.heed(each);
      if (service) this.#dropFrom.set(seat.sid, 0);
      else if (!this.#dropFrom.has(seat.sid)) this.#dropFrom.set(seat.sid, now + UNKNOWN_FOR);
      if (now < (this.#dropFrom.get(seat.sid) as number)) continue;

      const startAt = this.#startAt(each, now);
      // A seat that has waited too long is started before it is called late.
      if (startAt <= now && (current === seat || current.state === "not-running"))
        this.#start(service as Service, seat, now);
      else if (current !== seat) writes.push(this.#store.saveSeat(changeOf(seat, current)));
      else if (seat.jobId === null && (!service || (seat.place !== ANYWHERE && !each.node))) {
        writes.push(this.#store.dropSeat(seat, !service));
        if (!service) this.#dropFrom.delete(seat.sid);
      }
      if (startAt > now) nextAt = Math.min(nextAt, startAt);
      if (service && current.state === "waiting-to-run" && current.jobId === null && !isAbandoned(each)) {
        const lateAt = Math.max(current.since, dueAt(current, service)) + LATE_AFTER;
        if (lateAt > now) nextAt = Math.min(nextAt, lateAt);
      }
    }
    await Promise.all(writes);
    this.#lookIn(nextAt - clock.now());
  }

  #missingSeats(tree: Tree, seats: Surveyed[], now: number): Seat[] {
    const present = new Set(seats.map(({ seat }) => `${seat.sid} ${seat.place}`));
    return tree.all.flatMap((service) => {
      const { name } = this.#here;
      const place = service.system?.onEachNode ? name : ANYWHERE;
      const foreign = place === name && service.spec.servers?.includes(name) === false;
      return isGroup(service) || foreign || present.has(`${service.sid} ${place}`) ? [] : newSeat(service, place, now);
    });
  }

  /** When this node should start the seat's next cycle. */
  #startAt({ current, service, wish }: Surveyed, now: number): number {
    const mine = current.place === ANYWHERE || current.place === this.#here.name;
    if (!service || !mine || wish !== "run" || current.jobId !== null || this.#starting.has(current.sid))
      return Infinity;
    if (!this.#kernel.cycles.accepting || obstacleTo(this.#kernel, service, [this.#here])) return Infinity;
    return nextRunAt(current, service, now, this.#alarms.ringsAt(current.sid, current.restedAt));
  }

  /** Not awaited: one service's slow search for work must hold up no other. */
  #start(service: Service, seat: Seat, now: number): void {
    const { sid } = service;
    const { log } = this.#kernel;
    const rang = this.#alarms.silence(sid, now);
    const over = (done: boolean): void => {
      this.#starting.delete(sid);
      if (rang && !done) this.#alarms.set(sid, 0, now);
    };
    const started = startCycleHere(this.#kernel, this.keeper, service, seat).then(
      (done) => {
        over(done);
        void this.look();
      },
      (err) => {
        over(false);
        log[err instanceof StoreUnavailable ? "debug" : "error"]({ err }, `could not start the service ${sid}`);
        this.#lookIn(AFTER_A_FAILURE);
      },
    );
    this.#starting.set(sid, started);
  }

  #lookIn(wait: number): void {
    clearTimeout(this.#timer);
    if (this.#state === "working") this.#timer = setTimeout(this.look, Math.min(Math.max(1, wait), LONGEST_TIMER));
  }
}
