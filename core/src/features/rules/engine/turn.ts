import type { RuleWhy } from "@millrace/sdk/api";
import type { Launch } from "../seams.ts";
import type { RuleSpec } from "../spec.ts";
import type { Entry, Run } from "../store/record-turns.ts";
import type { GoingRun, Standing } from "../store/standings.ts";
import { gather, type Many, MOST_RUN_LATE, type Source } from "./gather.ts";
import type { Due, RuleState } from "./state.ts";

export interface Policies extends Pick<RuleSpec, "enabled" | "cycle" | "overlap" | "overdue"> {
  /** A section's second look in one turn would find what the first has taken, since that is not yet written. */
  launchesOnce?: boolean;
}
export type Facts = Pick<Standing, "going" | "usedDay" | "succeededDay">;

export const isCycleDone = (cycle: Policies["cycle"], facts: Omit<Facts, "going">, day: number): boolean =>
  (cycle === "once" && facts.usedDay === day) || (cycle === "until-success" && facts.succeededDay === day);

/** A rule's policies at work on what is due. It reads no clock and writes nothing: its fields are the decision. */
export class Turn {
  readonly runs: Run[] = [];
  readonly passed = new Set<Entry>();
  readonly cancel = new Set<number>();
  held: Due[];
  open: Entry | undefined;
  lastDueAt: number | undefined;
  usedDay: number | null;
  #isSpent = false;
  readonly #policies: Policies;
  readonly #facts: Facts;
  readonly #launch: (due: Due) => Promise<Launch>;

  constructor(
    policies: Policies,
    { held, open, lastDueAt }: Pick<RuleState, "held" | "open" | "lastDueAt">,
    facts: Facts,
    launch: (due: Due) => Promise<Launch>,
  ) {
    this.#policies = policies;
    this.#facts = facts;
    this.#launch = launch;
    this.held = [...held];
    this.open = open && { ...open };
    this.lastDueAt = lastDueAt;
    this.usedDay = facts.usedDay;
  }

  /** Whether it holds occurrences that the next turn may be able to launch at once. */
  get needsAnother(): boolean {
    return this.#isSpent && this.held.length > 0;
  }

  /** What was held back goes first. What was due before `awakeSince` is overdue. */
  async take(sources: Source[], awakeSince: number): Promise<void> {
    await this.#release();
    await this.#catchUp(sources.map((source) => ({ ...source, until: Math.min(source.until, awakeSince - 1) })));
    const onTime = sources.map((source) => ({ ...source, after: Math.max(source.after, awakeSince - 1) }));
    const { newest, older } = this.#gather(onTime, this.#policies.launchesOnce ? 1 : MOST_RUN_LATE);
    if (older) this.#pass(older, "skipped", { reason: "overlap" });
    for (const due of newest) await this.offer(due);
  }

  async offer(due: Due): Promise<void> {
    if (this.#refuses(due)) return;
    const { going } = this.#facts;
    const isCatchingUp =
      [...going, ...this.held].some((each) => each.catchesUp) || this.runs.at(-1)?.kind === "catching-up";
    const { overlap } = this.#policies;
    if (!this.#isBusy() || (overlap === "allow" && !isCatchingUp)) return this.start(due);
    if (overlap === "replace" && !isCatchingUp) return this.#replace(due, going);
    if (overlap === "skip" || this.held.some((each) => !each.catchesUp)) return this.#skip(due, { reason: "overlap" });
    this.held.push({ reason: "queued", ...due });
  }

  /** Whatever the policies say. */
  async start(due: Due): Promise<void> {
    if (this.#isSpent) return void this.held.push(due);
    this.#isSpent = this.#policies.launchesOnce === true;
    const launch = await this.#launch(due);
    if ("skipped" in launch) return this.#skip(due, launch.skipped);
    const kind = due.reason === "manual" ? "by-hand" : due.catchesUp ? "catching-up" : "usual";
    this.runs.push({ entry: entryOf(oneOf(due), "started", due), ...launch, kind });
    if (kind !== "by-hand") this.usedDay = due.cycleDay;
    this.open = undefined;
  }

  #gather(sources: Source[], kept: number): { newest: Due[]; older?: Row } {
    const { newest, older } = gather(sources, kept);
    const link = (first: Due, lastDueAt = first.dueAt): Due => {
      const follows = this.lastDueAt;
      this.lastDueAt = lastDueAt;
      return { ...first, follows };
    };
    const linked = older && { ...older, first: link(older.first, older.lastDueAt) };
    return { older: linked, newest: newest.map((due) => link(due)) };
  }

  #isBusy(): boolean {
    return this.#isSpent || this.#facts.going.length + this.runs.length > 0;
  }

  async #release(): Promise<void> {
    const { enabled, overlap } = this.#policies;
    while (this.held[0] && (!this.#isBusy() || !enabled || (overlap === "allow" && this.#mayRunBeside(this.held[0])))) {
      const due = this.held.shift() as Due;
      if (!this.#refuses(due)) await this.start(due);
    }
  }

  #mayRunBeside(due: Due): boolean {
    return (
      !due.catchesUp && !this.#isSpent && this.runs.length === 0 && !this.#facts.going.some((run) => run.catchesUp)
    );
  }

  async #catchUp(sources: Source[]): Promise<void> {
    const { overdue } = this.#policies;
    const { newest, older } = this.#gather(sources, { ignore: 0, "run-now": 1, "run-all": MOST_RUN_LATE }[overdue]);
    if (overdue === "run-all") {
      this.held.push(...newest.map((due): Due => ({ ...due, reason: "overdue", catchesUp: true })));
      const dropped = newest.length > 0 ? this.held.splice(0, this.held.length - MOST_RUN_LATE) : [];
      for (const due of dropped) this.#pass(oneOf(due), "missed", { reason: "overdue" });
    }
    if (older) this.#pass(older, "missed", { reason: "overdue" });
    if (overdue === "run-all") await this.#release();
    else if (newest[0]) await this.offer({ ...newest[0], reason: "overdue" });
  }

  /** The new run waits until the old one is really gone. */
  #replace(due: Due, going: GoingRun[]): void {
    for (const earlier of this.held.splice(0)) this.#skip(earlier, { reason: "replaced" });
    for (const { jobId } of going) this.cancel.add(jobId);
    this.held.push(due);
  }

  #refuses(due: Due): boolean {
    const { enabled, cycle } = this.#policies;
    const isDone = isCycleDone(cycle, { ...this.#facts, usedDay: this.usedDay }, due.cycleDay);
    if (enabled && !isDone) return false;
    this.#skip(due, { reason: enabled ? "cycle-done" : "disabled" });
    return true;
  }

  #skip(due: Due, cause: Cause): void {
    this.#pass(oneOf(due), "skipped", { ...cause, serial: due.serial });
  }

  #pass(many: Row, outcome: Entry["outcome"], cause: Cause): void {
    const entry = entryOf(many, outcome, cause);
    const { open } = this;
    if (open?.outcome === outcome && open.reason === entry.reason && open.lastDueAt === many.first.follows) {
      const count = open.count === null || entry.count === null ? null : open.count + entry.count;
      Object.assign(open, { lastDueAt: entry.lastDueAt, count, message: entry.message });
    } else this.open = entry;
    this.passed.add(this.open as Entry);
  }
}

type Row = Many & { first: Due };
type Cause = Partial<RuleWhy> & { serial?: number };

const oneOf = (due: Due): Row => ({ first: due, lastDueAt: due.dueAt, count: 1 });

function entryOf({ first, lastDueAt, count }: Many, outcome: Entry["outcome"], cause: Cause): Entry {
  const { reason = null, message, serial = 0 } = cause;
  const { dueAt, cycleDay } = first;
  return {
    dueAt,
    serial,
    lastDueAt,
    count,
    cycleDay,
    outcome,
    reason,
    message: message ? JSON.stringify(message) : null,
  };
}
