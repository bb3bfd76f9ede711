import { coalesce } from "../../kernel/coalesce.ts";
import type { Cycle } from "../../kernel/cycles/cycle.ts";
import { milliseconds } from "../../kernel/duration.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { Result } from "../../kernel/runners/held-job.ts";
import { TROUBLES } from "./alerts.ts";
import type { ServiceStore } from "./operations.ts";
import type { Report } from "./queries.ts";
import type { Trouble } from "./schema.ts";
import type { ServiceSpec } from "./spec.ts";
import type { Surveyed } from "./survey.ts";
import type { Service } from "./tree.ts";

const LOOK_EVERY = 250;
/** What the services say is passed on with every so many looks. */
const LOOKS_BETWEEN_TEXTS = 4;
/** The longest that a silent service gets to answer after all. */
const TIME_TO_ANSWER = 5000;

type Signs = Pick<Cycle, "heardAt" | "doneAt" | "asked">;

/** What is wrong with a cycle, and from when it may be ended for that. */
export function troubleOf(
  { heardAt, doneAt, asked }: Signs,
  { silentAfter, killAfter }: Pick<ServiceSpec, "silentAfter" | "killAfter">,
  now: number,
): { trouble: Trouble; killAt: number } | undefined {
  const patience = milliseconds(killAfter);
  const leavingSince = Math.min(doneAt ?? Infinity, asked?.at ?? Infinity);
  if (now >= leavingSince + patience)
    return { trouble: leavingSince === doneAt ? "lingering" : "unstopped", killAt: leavingSince + patience };
  const silentFrom =
    heardAt === undefined || silentAfter === undefined ? Infinity : heardAt + milliseconds(silentAfter);
  if (now < silentFrom || leavingSince < silentFrom) return undefined;
  return { trouble: "silent", killAt: silentFrom + Math.min(patience, TIME_TO_ANSWER) };
}

function resultOfKill(trouble: Trouble): Result {
  const error = { message: `KILLER ended it: ${TROUBLES[trouble]}` };
  if (trouble === "lingering") return { kind: "succeeded", output: "null", children: [] };
  return trouble === "silent" ? { kind: "failed", error, final: true } : { kind: "interrupted", error };
}

interface Kept {
  cycle: Cycle;
  place: string;
  /** As it was last known; it may be gone. */
  service: Service;
  revision: string;
  /** An operator's cycle may begin outside the window, and then lasts until that next closes. */
  wasInWindow: boolean;
  reported?: Report;
}

/** Looks after the cycles that run on this node: asks them to stop, reports on them, and ends them for KILLER. */
export class Keeper {
  readonly #kernel: Kernel;
  readonly #kept = new Map<number, Kept>();
  readonly #look: () => Promise<void>;
  #looks = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
    this.#look = coalesce(kernel.log, "report on the services", () => this.#report());
  }

  keep(cycle: Cycle, service: Service, place: string): void {
    this.#kept.set(cycle.job.id, { cycle, place, service, revision: service.revision, wasInWindow: false });
    this.#timer ??= setInterval(this.#look, LOOK_EVERY).unref();
    this.lookNow();
  }

  lookNow(): void {
    void this.#look();
  }

  heed({ current, service, wish }: Surveyed): void {
    const kept = this.#kept.get(current.jobId ?? 0);
    if (!kept) return;
    const { cycle } = kept;
    kept.service = service ?? kept.service;
    if (current.doomed) cycle.force(resultOfKill(current.trouble ?? "silent"));
    else if (!service) cycle.ask("the service is gone");
    else if (wish !== "run" || current.state === "waiting-to-stop") cycle.ask("the service was stopped");
    else if (!cycle.endless) return;
    else if (service.revision !== kept.revision) cycle.ask("the service was changed");
    else if (service.spec.servers?.includes(this.#kernel.identity.name) === false) cycle.ask("the service was moved");
  }

  async #report(): Promise<void> {
    const { store, cycles, clock } = this.#kernel;
    const withTexts = ++this.#looks % LOOKS_BETWEEN_TEXTS === 0;
    const news = new Map<Kept, Report>();
    for (const [jobId, kept] of this.#kept) {
      if (!cycles.find(jobId)) {
        this.#kept.delete(jobId);
        continue;
      }
      const open = kept.service.window?.isOpen(clock.now()) ?? true;
      if (kept.wasInWindow && !open && kept.cycle.endless) kept.cycle.ask("the service's window has closed");
      kept.wasInWindow = open;

      const { reported } = kept;
      const report = this.#reportOf(kept);
      const newText = report.said !== reported?.said && (withTexts || !reported?.said);
      if (newText || report.pid !== reported?.pid || report.trouble !== reported.trouble) news.set(kept, report);
    }
    if (this.#kept.size === 0) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
    if (news.size > 0) await (store as ServiceStore).reportCycles([...news.values()]);
    for (const [kept, report] of news) kept.reported = report;
  }

  #reportOf({ cycle, place, service: { sid, spec }, reported }: Kept): Report {
    const now = performance.now();
    const found = troubleOf(cycle, spec, now);
    // What it says while it is being ended changes nothing.
    const { trouble = null, killAt = null } =
      cycle.forcedAt !== undefined && reported
        ? reported
        : { ...found, killAt: found && Math.round(this.#kernel.clock.now() + found.killAt - now) };
    const running = spec.launcher === undefined ? cycle : { pid: cycle.program ?? null, thread: null };
    const said = cycle.text === null ? null : JSON.stringify(cycle.text);
    return { sid, place, jobId: cycle.job.id, pid: running.pid, thread: running.thread, said, trouble, killAt };
  }
}
