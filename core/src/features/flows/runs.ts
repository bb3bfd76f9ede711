import type { RunView } from "@millrace/sdk/api";
import { type Caller, confinedTo, seesData } from "../../kernel/caller.ts";
import type { Jobs } from "../../kernel/jobs/jobs.ts";
import { CANCEL_WAIT } from "../../kernel/jobs/jobs.ts";
import { oneAtATime } from "../../kernel/one-at-a-time.ts";
import { Refusal } from "../../kernel/refusal.ts";
import { idIn, noSuchId, wrongState } from "../../kernel/usual-refusals.ts";
import type { FlowStore } from "./operations.ts";
import type { RunRecord } from "./queries/find.ts";
import type { PartRecord, PartsWanted } from "./queries/inspect.ts";
import { runView } from "./views.ts";

const noSuchRun = (id: string | number): Refusal => noSuchId("run", id, "it may have outlived its flow's `keep`");

/** What callers can do with runs. A mistake of theirs is a Refusal. */
export class Runs {
  readonly #store: FlowStore;
  readonly #jobs: Jobs;
  /** A run's steps can take tens of megabytes. */
  readonly #inTurn = oneAtATime();

  constructor(store: FlowStore, jobs: Jobs) {
    this.#store = store;
    this.#jobs = jobs;
  }

  /** To a caller who may see only its own runs, another's does not exist. */
  async get(id: string, caller: Caller): Promise<RunRecord> {
    const number = idIn(id);
    const run = number && (await this.#store.getRun(number));
    const owner = confinedTo(caller);
    if (!run || (owner !== undefined && run.owner !== owner)) throw noSuchRun(id);
    return run;
  }

  async view({ id }: RunRecord, caller: Caller): Promise<RunView> {
    const detail = await this.#inTurn(() => this.#store.inspectRun(id));
    if (!detail) throw noSuchRun(id);
    return runView(detail, seesData(caller));
  }

  async parts(run: RunRecord, wanted: PartsWanted): Promise<PartRecord[]> {
    const parts = await this.#inTurn(() => this.#store.listParts(run, wanted));
    if (parts) return parts;
    const message = `job ${wanted.of} is no forEach or sub-flow that has begun in this run`;
    throw Refusal.invalid({ field: "of", message });
  }

  async resume({ id, state }: RunRecord): Promise<void> {
    if (await this.#store.resumeRun(id)) return;
    const why =
      state === "cancelled"
        ? "its job has been removed. Start the flow again"
        : "only one with a broken or cancelled step can be resumed";
    throw wrongState("run", id, state, why);
  }

  /** Waits for its running steps to stop. */
  async cancel({ id, state }: RunRecord): Promise<void> {
    if ((await this.#store.cancel({ id })).count === 0)
      throw wrongState(
        "run",
        id,
        state === "running" ? "at its end" : state,
        "only one that is running or broken can be cancelled",
      );
    const until = performance.now() + CANCEL_WAIT;
    let job: number | undefined = id;
    for (; job !== undefined && performance.now() < until; job = await this.#store.activeJobOfRun(id))
      await this.#jobs.ends.until(job, until - performance.now());
  }
}
