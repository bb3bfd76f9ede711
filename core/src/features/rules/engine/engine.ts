import { randomInt } from "node:crypto";
import { coalesce } from "../../../kernel/coalesce.ts";
import { StoreUnavailable } from "../../../store/records.ts";
import { pacer } from "../pacer.ts";
import { type RuleParts, situationOf } from "../parts.ts";
import { sectionOf } from "../spec.ts";
import type { Decision } from "../store/record-turns.ts";
import type { Standing } from "../store/standings.ts";
import { RULES } from "../watcher-name.ts";
import { Agenda } from "./agenda.ts";
import { decide } from "./decide.ts";
import type { LiveNodes } from "./launcher.ts";
import { askHereToo, isForThisNode, runAtStartup } from "./unscheduled.ts";

const RULES_IN_A_COMMIT = 1000;
/** What is found later than this is overdue, although the node was up: its machine slept, or its clock was set. */
const LATEST_ON_TIME = 60_000;
/** A node that has just joined leaves this long to the others, for whom an occurrence may not be overdue at all. */
const LEFT_TO_OTHERS = 2000;
const AGAIN_WHEN = { stale: 250, unavailable: 1000, faulty: 30_000, elsewhere: 2000 };

type Verdict = { decision: Decision; wakeAt: number | null; now: number };

/** Fires the rules. Every node does, and the store takes one decision for each turn of a rule. */
export class Engine {
  /** By rule: the last fault that this node had with it. */
  readonly faults = new Map<string, string>();
  /** Resolves when all that is due has been dealt with, the rules that have a section aside. */
  readonly work: () => Promise<void>;
  readonly #parts: RuleParts;
  readonly #agenda: Agenda;
  readonly #resume: () => Promise<void>;
  /** The rules with a section that are being looked at, and whether each was woken meanwhile. */
  readonly #apart = new Map<string, { done: Promise<void>; again: boolean }>();
  /** By rule with a section: up to when this node has itself been asked about its occurrences. */
  readonly #askedUpTo = new Map<string, number>();
  #startups: ReturnType<typeof runAtStartup> | undefined;
  #awakeSince: number;
  #phase: "new" | "running" | "stopped" = "new";

  constructor(parts: RuleParts) {
    const { clock, log } = parts.kernel;
    this.#parts = parts;
    this.#awakeSince = clock.now();
    this.#agenda = new Agenda(clock, () => void this.work());
    this.work = coalesce(log, "fire the rules that are due", () => this.#fireDue());
    this.#resume = coalesce(log, "look for the rules that hold a run back", async () => {
      if (this.#phase === "running") this.wake(await parts.store.rulesToResume());
    });
  }

  get isPaused(): boolean {
    const { hold, disk } = this.#parts.kernel;
    return hold.held || disk() !== "ok";
  }

  start(): void {
    const { kernel, rules } = this.#parts;
    const { events } = kernel;
    this.#phase = "running";
    this.#startups = runAtStartup(this.#parts);
    let hasRules = rules.names().length > 0;
    events.on("definition-live", ({ kind, name }) => {
      hasRules ||= kind === "rule";
      if (kind === "rule") this.wake([name]);
      if (kind !== "calendar" && kind !== "settings") return;
      const affected = rules
        .all()
        .filter(({ spec }) => (kind === "calendar" ? spec.calendars.includes(name) : !spec.timeZone));
      this.wake(affected.map((rule) => rule.name));
    });
    events.on("changed", ({ what }) => what === RULES && void this.#resume());
    events.on("poll", () => hasRules && void this.#resume());
    events.on("hold", (held) => !held && this.#wakeUp());
    events.on("disk", ({ state }) => state === "ok" && this.#wakeUp());
    this.wake(rules.names());
  }

  async stop(): Promise<void> {
    this.#phase = "stopped";
    this.#agenda.stop();
    await this.work();
    await Promise.all([...this.#apart.values()].map(({ done }) => done));
  }

  /** Has these rules looked at now. */
  wake(names: string[]): void {
    for (const name of names) this.#agenda.wake(name, 0);
    void this.work();
  }

  #wakeUp(): void {
    this.#awakeSince = this.#parts.kernel.clock.now();
    setImmediate(this.work);
  }

  async #fireDue(): Promise<void> {
    if (this.#phase !== "running" || this.isPaused) return;
    const { rules, seams } = this.#parts;
    const together: string[] = [];
    for (const name of this.#agenda.takeDue()) {
      const rule = rules.find(name);
      const section = rule && sectionOf(seams.sections, rule.spec);
      if (!section) together.push(name);
      else if (isForThisNode(this.#parts, rule) && this.#parts.kernel.membership.ready) this.#visitApart(name);
      else this.#agenda.wake(name, this.#parts.kernel.clock.now() + AGAIN_WHEN.elsewhere);
    }
    // Each node begins elsewhere, so that a cluster shares a crowd of rules instead of racing for each.
    if (together.length > RULES_IN_A_COMMIT) together.push(...together.splice(0, randomInt(together.length)));
    const visitAll = async (): Promise<void> => {
      while (together.length > 0 && this.#phase === "running") await this.#visit(together.splice(0, RULES_IN_A_COMMIT));
    };
    // Two, so that one batch is decided while the store writes the other.
    await Promise.all([visitAll(), visitAll()]);
    await this.#agenda.arm();
    await this.#startups?.();
  }

  #visitApart(name: string): void {
    const running = this.#apart.get(name);
    if (running) {
      running.again = true;
      return;
    }
    const done = this.#visitWithSection(name).then(() => {
      if (this.#apart.get(name)?.again) this.#agenda.wake(name, 0);
      this.#apart.delete(name);
      void this.work();
    });
    this.#apart.set(name, { done, again: false });
  }

  async #visitWithSection(name: string): Promise<void> {
    const { kernel, rules, seams } = this.#parts;
    if (!this.#askedUpTo.has(name)) this.#askedUpTo.set(name, kernel.clock.now() - 1);
    await this.#visit([name]);
    const spec = rules.find(name)?.spec;
    if (!spec?.enabled || !sectionOf(seams.sections, spec)?.differsByNode?.(spec))
      return void this.#askedUpTo.delete(name);
    const after = this.#askedUpTo.get(name) as number;
    await askHereToo(this.#parts, name, after).then(
      (cursor) => this.#askedUpTo.set(name, Math.max(after, cursor)),
      (error) => rules.find(name) && this.#fail([name], error),
    );
  }

  /** Never throws: each rule that it could not deal with is back on the agenda. */
  async #visit(names: string[]): Promise<void> {
    const { kernel, store, launcher } = this.#parts;
    const [now, liveNodes, pace] = [kernel.clock.now(), launcher.liveNodes(), pacer()];
    const verdicts: Verdict[] = [];
    for (const standing of await store.ruleStandings(names).catch((error) => this.#fail(names, error) ?? [])) {
      const verdict = await this.#consider(standing, now, liveNodes).catch((error) =>
        this.#fail([standing.name], error),
      );
      if (verdict) verdicts.push(verdict);
      await pace();
    }
    if (verdicts.length > 0) await this.#record(verdicts);
  }

  async #consider(standing: Standing, now: number, liveNodes: LiveNodes): Promise<Verdict | undefined> {
    const { kernel, store, rules } = this.#parts;
    const { name, latestVersion } = standing;
    const situation = await situationOf(this.#parts, standing, now);
    this.faults.delete(name);
    if (!situation)
      return void (rules.find(name) ? this.#agenda.wake(name, 0) : await store.forgetRule(name, latestVersion));
    if (situation.isStale) return void this.#agenda.wake(name, now + AGAIN_WHEN.stale);
    const isNewcomer = kernel.identity.shared && now < this.#awakeSince + LEFT_TO_OTHERS;
    if (isNewcomer && situation.sources.some(({ after }) => after + 1 < this.#awakeSince))
      return void this.#agenda.wake(name, this.#awakeSince + LEFT_TO_OTHERS);

    const awakeSince = Math.max(this.#awakeSince, now - LATEST_ON_TIME);
    const { decision, wakeAt } = await decide(this.#parts, situation, awakeSince, liveNodes);
    return decision ? { decision, wakeAt, now } : void this.#agenda.wake(name, wakeAt);
  }

  async #record(verdicts: Verdict[]): Promise<void> {
    const decisions = verdicts.map(({ decision }) => decision);
    const names = decisions.map(({ name }) => name);
    try {
      const taken = await this.#parts.store.recordRuleTurns(decisions);
      for (const [at, { decision, wakeAt, now }] of verdicts.entries()) {
        this.#agenda.wake(decision.name, taken[at] ? wakeAt : 0);
        const hasAsked = taken[at] && decision.runs.length + decision.passed.length > 0;
        if (hasAsked && this.#askedUpTo.has(decision.name)) this.#askedUpTo.set(decision.name, now);
      }
    } catch (error) {
      if (verdicts.length === 1 || error instanceof StoreUnavailable) return this.#fail(names, error);
      const half = verdicts.length >> 1;
      await this.#record(verdicts.slice(0, half));
      await this.#record(verdicts.slice(half));
    }
  }

  #fail(names: string[], err: unknown): undefined {
    const { clock, log } = this.#parts.kernel;
    const isAway = err instanceof StoreUnavailable;
    if (isAway) this.#awakeSince = clock.now();
    else log.error({ err, rules: names.slice(0, 10) }, "could not fire a rule");
    for (const name of names) {
      if (!isAway) this.faults.set(name, err instanceof Error ? err.message : String(err));
      this.#agenda.wake(name, clock.now() + AGAIN_WHEN[isAway ? "unavailable" : "faulty"]);
    }
  }
}
