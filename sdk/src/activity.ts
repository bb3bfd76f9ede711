import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { Job } from "./job.ts";

/** Any Standard Schema that can give a JSON Schema, such as one of zod's. */
export type InputSchema<Input = unknown, Given = unknown> = StandardSchemaV1<Given, Input> &
  StandardJSONSchemaV1<Given, Input>;

/** `Given` is the input as callers write it, before the defaults and transforms of its schema. */
export interface Activity<Input = unknown, Output = unknown, Given = unknown> {
  description?: string;
  /** Checked at enqueue as a JSON Schema, and in full before each attempt. */
  input?: InputSchema<Input, Given>;
  /** For work that mostly waits: how many of its jobs may share a thread. The default is 1. */
  jobsPerThread?: number;
  /** For risky native code: each job runs in a process that holds no other. */
  ownRunner?: boolean;
  /**
   * For one whose input says what program or SQL to run: only an admin may enqueue it or change its input, unless the
   * job's context grants it by name.
   */
  privileged?: boolean;
  /** Does the work. What it returns is the job's output; what it throws fails the attempt. */
  run(input: Input, job: Job): Output | Promise<Output>;
}

/**
 * Defines a function that does work.
 *
 * @example
 * const greet = defineActivity({
 *   input: z.object({ name: z.string() }),
 *   run: ({ name }) => ({ greeting: `Hello, ${name}` }),
 * });
 */
export function defineActivity<Input = unknown, Output = unknown, Given = unknown>(
  activity: Activity<Input, Output, Given>,
): Activity<Input, Output, Given> {
  return activity;
}
