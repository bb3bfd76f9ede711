/** How other features add to what a rule can say. `features/all.ts` hands these to `createRules`. */
import type { RuleWhy } from "@millrace/sdk/api";
import type { z } from "zod";
import type { JobWithTerms, Terms } from "../../kernel/jobs/terms.ts";
import type { FolderRule } from "../../runner/messages.ts";
import type { Due } from "./engine/state.ts";
import type { Timetable } from "./schedule/timetable.ts";
import type { Rule, RuleSpec } from "./spec.ts";

/** What one job of an occurrence is given, besides its task. */
export interface Order {
  /** The rule as `origin`, the `occurrence` and the rule's `extensions`. The job must keep them. */
  terms: Terms;
  /** Where the job will be put, if not where its queue runs. */
  place?: string;
  /** More fields for the input, such as a set of files. They are never expressions, and give way to the task's own. */
  data?: Record<string, unknown>;
  /** Those of the files in `data` that come from an earlier job, which ended without a success. */
  leftOver?: { name: string; jobId: number }[];
}

/** One form of a rule's `task`. The run is over, for `overlap` and `cycle`, when the job that it gives has ended. */
export interface TaskKind<Task = never> {
  /** The field by which it is known: `activity`, `flow` or `profile`. */
  field: string;
  schema: z.ZodObject;
  /** As `DefinitionKind.prepare`. */
  prepare?(task: Task): void;
  /** Throws a Refusal that names a field of the task. `later` are the fields that `data` will have. */
  check(task: Task, later: string[]): void;
  /** Throws a Refusal if the task can no longer run. The occurrence is then skipped, with that message. */
  jobOf(task: Task, order: Order): JobWithTerms;
}

export interface Start {
  job: JobWithTerms;
  /** Reaches the store's `effects[name]` with the job's id, in the transaction that adds the job. */
  effect?: { name: string; value: unknown };
  /** The node that the job is pinned to. */
  node?: string;
}

/**
 * What comes of an occurrence that the policies have let through. One that is skipped has not used its cycle's run.
 * `retries` are broken jobs of the rule that are to run again.
 */
export type Launch = { starts: Start[]; retries?: number[] } | { skipped: RuleWhy };

/** An occurrence, as a section is asked about it. */
export interface Asking {
  due: Due;
  timetable: Timetable;
  /** `folders` are opened to the job, and to those that it starts. */
  jobOf(order: Omit<Order, "terms"> & { folders?: FolderRule[] }): JobWithTerms;
}

export interface SectionReport {
  error: string | null;
  /** Why its last occurrence started nothing, or not all. */
  awaited: Pick<RuleWhy, "reason" | "message"> | null;
  warnings: string[];
}

/**
 * A field of a rule that decides which jobs an occurrence starts: none, one or many. It answers for `cycle` and `overlap`
 * itself, and is asked once for the occurrences that are due together, on a node that can run its jobs. Other rules do
 * not wait for it.
 */
export interface Section {
  field: string;
  schema: z.ZodType;
  /** Throws a Refusal that names a field of the rule. Gives the fields that it will add to the task's input. */
  check(spec: RuleSpec): string[];
  /** Whether each node may have another answer, so that all must be asked at every occurrence. */
  differsByNode?(spec: RuleSpec): boolean;
  /** Whether each cycle has its own answer, so that `overdue: run-all` must ask about each occurrence that was missed. */
  differsByCycle?(spec: RuleSpec): boolean;
  /** It must start nothing itself: if another node is quicker, the answer is dropped. A Refusal skips the occurrence. */
  launch(rule: Rule, asking: Asking): Promise<Launch>;
  report?(rule: Rule): Promise<SectionReport>;
}

export interface Seams {
  tasks?: TaskKind[];
  sections?: Section[];
}
