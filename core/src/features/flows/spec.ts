import { z } from "zod";
import { isExpression } from "../../expressions/template.ts";
import { duration } from "../../kernel/duration.ts";
import { Priority } from "../../kernel/jobs/priority.ts";
import { OwnRetry } from "../../kernel/queues/spec.ts";
import { shortList } from "../../kernel/refusal.ts";
import { LONGEST_KEY } from "./batch-key.ts";
import { PARAMETER_TYPES } from "./parameters.ts";
import { MOST_ITEMS } from "./terms.ts";

const MOST_STEPS = 20_000;
const MOST_PARAMETERS = 1000;
const NAME = /^[a-zA-Z0-9][\w-]{0,63}$/;

function byName<Value extends z.ZodType>(value: Value, most: number) {
  const badName = 'must be 1 to 64 letters, digits, "-" and "_", and start with a letter or digit';
  return z
    .record(z.string().regex(NAME), value, { error: ({ code }) => (code === "invalid_key" ? badName : undefined) })
    .refine((all) => Object.keys(all).length <= most, `may have ${most} entries`);
}

const expression = z.string().refine(isExpression, 'must be an expression, which begins with "="');
const Input = z.record(z.string(), z.unknown());

const Parameter = z.strictObject({
  type: z.enum(PARAMETER_TYPES).optional().describe("Absent: any"),
  description: z.string().max(2000).optional().describe("For whoever starts the flow"),
  default: z.unknown().optional().describe("For a start that leaves it out"),
  required: z.boolean().optional().describe("It is, unless it has a default"),
});

const Step = z.strictObject({
  activity: z.string().optional().describe("What it runs, unless that is a `flow`"),
  flow: z.string().optional().describe("A flow to run, in place of an `activity`"),
  input: z
    .unknown()
    .optional()
    .describe("The activity's input or the flow's parameters. Strings that begin with `=` are JSONata"),
  after: shortList(z.string(), MOST_STEPS).default([]).describe("The steps that must have succeeded or been skipped"),
  when: z
    .union([expression, z.boolean()], { error: 'must be true, false or an expression, which begins with "="' })
    .optional()
    .describe("If false, the step is skipped, and those after it go on"),
  forEach: z
    .union([expression, shortList(z.unknown(), MOST_ITEMS)], {
      error: 'must be a list or an expression, which begins with "="',
    })
    .optional()
    .describe("Runs it once for each `item`"),
  concurrency: z
    .int()
    .min(1)
    .max(MOST_ITEMS)
    .optional()
    .describe("The most items that are under way at once. Absent: all"),
  queue: z.string().optional().describe("Absent: the flow's"),
  context: z.string().optional().describe("Absent: the flow's"),
  priority: Priority.optional().describe("Absent: the run's"),
  retry: OwnRetry.optional().describe("What it leaves out is the queue's"),
  timeout: duration({ min: "1ms" }).optional().describe("For each attempt of each of its jobs"),
});
export type Step = z.infer<typeof Step>;

const deadline = duration({ min: "1ms" }).optional();

export const FlowSpec = z.strictObject({
  description: z.string().max(2000).optional().describe("For people"),
  parameters: byName(Parameter, MOST_PARAMETERS).default({}).describe("What a start gives it, by name"),
  confirm: z.boolean().default(false).describe("A start by the API, the CLI or the page must be confirmed"),
  deadline: deadline.describe(
    "How long after its start a run should have succeeded. It raises alerts, and stops nothing",
  ),
  keep: duration({ min: "1s" }).default("30d").describe("For succeeded and cancelled runs; broken ones stay"),
  queue: z.string().optional().describe("That of the run's own job, and of the steps that name none"),
  context: z.string().optional().describe("That of the run's own job, and of the steps that name none"),
  steps: byName(Step, MOST_STEPS)
    .refine((steps) => Object.keys(steps).length > 0, "must have a step")
    .describe("By name: up to 64 letters, digits, `-` and `_`"),
});
export type FlowSpec = z.infer<typeof FlowSpec>;

const number = z.int().min(1).max(1e12);
const key = z.union([z.string().min(1).max(LONGEST_KEY), z.int()]);

/** What every way of starting a flow can say. */
const START = {
  input: Input.optional().describe("The parameters"),
  batch: z
    .union([z.enum(["new", "max"]), number, z.strictObject({ key: key.describe("Such as the business day") })], {
      error: `must be "new", "max", a batch's number, or {"key": …} with a text of 1 to ${LONGEST_KEY} characters`,
    })
    .default("new")
    .describe("`new` opens the next, `max` joins the latest, and a `key` such as `=day` finds or opens its own"),
  revision: z
    .union([z.literal("next"), number], { error: 'must be "next", or a whole number from 1' })
    .default("next")
    .describe("`next` is one more than the flow's highest in the batch"),
  deadline: deadline.describe("In place of the flow's"),
  priority: Priority.optional().describe("That of its jobs, from -2 (lowest) to 2 (highest)"),
};

export const StartRequest = z.strictObject({
  ...START,
  confirmed: z.boolean().optional().describe("Needed if the flow has `confirm`"),
  idempotencyKey: z.string().min(1).max(256).optional().describe("A repeat returns the first run"),
});

export const FlowTask = z.strictObject({ flow: z.string().describe("The one to start"), ...START });
export type FlowTask = z.infer<typeof FlowTask>;
