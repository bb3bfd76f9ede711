import { sql } from "drizzle-orm";
import { LANE_COLUMNS, laneCells, type Session } from "./database.ts";
import { insertion } from "./insertion.ts";
import type { Untold } from "./jobs/watch.ts";
import { laneKey } from "./lanes.ts";
import type { Kind, Lane, Notice, Stage } from "./records.ts";

type JobsNotice = Extract<Notice, { type: "jobs" }>;

const IDS_IN_A_NOTICE = 100;

const noticeKey = ({ queue, activity, context, place }: Omit<Kind, "priority">, stage: string): string =>
  `${stage} ${queue} ${activity} ${context} ${place}`;

/** One transaction, with the bookkeeping that it does once at its end instead of once for each job. */
export class Write implements Session {
  readonly db: Session["db"];
  readonly dialect: Session["dialect"];
  readonly now: number;
  readonly clock: Session["clock"];
  /** Lock keys whose line a job has joined or left. */
  readonly touchedKeys = new Set<string>();
  /** What the features are still to be told of in this transaction. */
  readonly untold: Untold = { changes: [], effects: [] };
  readonly #counts = new Map<string, Lane & { jobs: number }>();
  readonly #notices = new Map<string, Notice>();

  constructor({ db, dialect, now, clock }: Session) {
    this.db = db;
    this.dialect = dialect;
    this.now = now;
    this.clock = clock;
  }

  /** Accounts for jobs of one kind that changed stage. Null is no stage: the jobs are new, or removed. */
  moved(kind: Kind, from: Stage | null, to: Stage | null, ids: number[], count = ids.length): void {
    if (count === 0) return;
    if (from) this.#count(kind, from, -count);
    if (to) this.#count(kind, to, count);
    if (to !== "claimed") this.announce(kind, to ?? "removed", ids, count);
  }

  /** Accounts for a claim. Jobs that this transaction has made ready before it are no news to those who wait for work. */
  claimed(kind: Kind, count: number): void {
    this.moved(kind, "ready", "claimed", [], count);
    const ready = this.#notices.get(noticeKey(kind, "ready")) as JobsNotice | undefined;
    if (ready) ready.taken = Math.min(ready.count, (ready.taken ?? 0) + count);
  }

  announce(kind: Omit<Kind, "priority">, stage: JobsNotice["stage"], ids: number[], count: number): void {
    const { queue, activity, context, place } = kind;
    const key = noticeKey(kind, stage);
    const notice = (this.#notices.get(key) ?? {
      type: "jobs",
      queue,
      activity,
      context,
      place,
      stage,
      count: 0,
      ids: [],
    }) as JobsNotice;
    notice.count += count;
    if (stage === "ready") {
      notice.oldest = ids.reduce((least, id) => Math.min(least, id), notice.oldest ?? ids[0] ?? 0);
      this.dialect.heads?.readied(queue, notice.oldest);
    }
    notice.ids.push(...ids.slice(0, IDS_IN_A_NOTICE - notice.ids.length));
    this.#notices.set(key, notice);
  }

  dueAt(at: number): void {
    const earlier = this.#notices.get("due");
    if (earlier?.type !== "due" || at < earlier.at) this.#notices.set("due", { type: "due", at });
  }

  notify(notice: Exclude<Notice, { type: "jobs" | "due" }>): void {
    this.#notices.set(JSON.stringify(notice), notice);
  }

  /** What this transaction has added to the lanes' counts and not yet written. */
  get unwrittenCounts(): (Lane & { jobs: number })[] {
    return [...this.#counts.values()];
  }

  /** Writes the counts and sends the notices. */
  async conclude(): Promise<Notice[]> {
    // In one order everywhere, so that two nodes on one shard cannot deadlock.
    const rows = [...this.#counts]
      .filter(([, lane]) => lane.jobs !== 0)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, lane]) => [...laneCells(lane), this.dialect.shard, lane.jobs]);
    if (rows.length > 0) {
      const insert = insertion(this, "job_counts", { ...LANE_COLUMNS, shard: "integer", jobs: "integer" }, rows);
      await this.db.run(sql`${insert} where true
        on conflict (stage, queue, activity, context, priority, place, shard)
        do update set jobs = job_counts.jobs + excluded.jobs`);
    }
    const notices = [...this.#notices.values()];
    if (notices.length > 0) await this.dialect.broadcast(this.db, notices);
    return notices;
  }

  #count({ queue, activity, context, priority, place }: Kind, stage: Stage, jobs: number): void {
    const lane = { stage, queue, activity, context, priority, place, jobs: 0 };
    const key = laneKey(lane);
    const counted = this.#counts.get(key) ?? lane;
    counted.jobs += jobs;
    this.#counts.set(key, counted);
  }
}
