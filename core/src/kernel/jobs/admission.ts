import type { Fields } from "@millrace/sdk/json";
import { z } from "zod";
import { valueAt } from "../../expressions/template.ts";
import type { NewJob } from "../../store/jobs/enqueue.ts";
import type { KeyConflict } from "../../store/jobs/idempotency.ts";
import { SYSTEM_CONTEXT } from "../../store/records.ts";
import { type Caller, mayStart } from "../caller.ts";
import { checkGranted, contextForCaller, contextForChild, type Parent } from "../contexts/choose.ts";
import type { Contexts } from "../contexts/contexts.ts";
import type { Definitions } from "../definitions/definitions.ts";
import type { Settings } from "../definitions/settings.ts";
import { duration, LONGEST_WAIT, milliseconds } from "../duration.ts";
import { fingerprint } from "../fingerprint.ts";
import { Instant } from "../instant.ts";
import type { Parts } from "../parts.ts";
import type { Catalogue } from "../plugins/catalogue.ts";
import { OWN_PLUGIN, pluginOf } from "../plugins/names.ts";
import { STANDARD_QUEUE, SYSTEM_QUEUE } from "../queues/names.ts";
import type { QueueSpec } from "../queues/spec.ts";
import { type FieldFault, parseOrRefuse, quote, Refusal, unknownName } from "../refusal.ts";
import { type Guarded, InputGuard, type ParentRedactors } from "../secrets/input-guard.ts";
import { Deadline, deadlineOf } from "./deadline.ts";
import { Priority } from "./priority.ts";
import { termsOf } from "./terms.ts";
import { inTrace } from "./trace.ts";

const key = z.string().min(1).max(256);

export const JobOptions = z.strictObject({
  queue: z.string().optional().describe("The default is the activity's own queue if it has one, else `standard`"),
  delay: duration().optional(),
  runAt: Instant.refine(
    (text) => Date.parse(text) - Date.now() <= LONGEST_WAIT,
    "must be at most 100 years ahead",
  ).optional(),
  deadline: Deadline.optional(),
  priority: Priority.optional().describe("From -2 (lowest) to 2 (highest); the default is 0"),
  idempotencyKey: key.optional().describe("A repeat with the same activity returns the first job"),
  lockKey: key.optional().describe("Jobs with one key run one at a time, in the order in which they were enqueued"),
  context: z.string().optional().describe("One that the caller was granted. The default is the queue's, else `system`"),
});

export const JobRequest = z.strictObject({ activity: z.string(), input: z.unknown().optional(), ...JobOptions.shape });

/** The one gate for new jobs, whoever asks for them. */
export class Admission {
  readonly guard: InputGuard;
  readonly #clock: Parts["clock"];
  readonly #catalogue: Catalogue;
  readonly #queues: Definitions<QueueSpec>;
  readonly #settings: Definitions<Settings>;
  readonly #contexts: Contexts;
  /** By activity: the first queue that was defined for it. */
  #ownQueues: Map<string | undefined, string> | undefined;

  constructor(
    parts: Parts,
    catalogue: Catalogue,
    queues: Definitions<QueueSpec>,
    settings: Definitions<Settings>,
    contexts: Contexts,
  ) {
    this.#clock = parts.clock;
    this.#catalogue = catalogue;
    this.#queues = queues;
    this.#settings = settings;
    this.#contexts = contexts;
    this.guard = new InputGuard(parts, catalogue, contexts);
    parts.events.on("definition-live", () => {
      this.#ownQueues = undefined;
    });
  }

  /** Throws a Refusal that names the field. */
  admit(request: unknown, by: Caller | Parent, redactors?: ParentRedactors): NewJob & Guarded {
    const caller = "role" in by ? by : undefined;
    const {
      activity,
      input,
      queue,
      delay,
      runAt,
      deadline,
      priority = 0,
      idempotencyKey,
      lockKey,
      context: named,
    } = parseOrRefuse(JobRequest, request);
    if (delay !== undefined && runAt !== undefined)
      throw Refusal.invalid({ field: "runAt", message: "give either delay or runAt, not both" });

    if (caller && !mayStart(caller, activity)) {
      const granted = caller.activities.join(", ") || "none; an admin names them when making it";
      throw Refusal.forbidden({
        field: "activity",
        message: `"${caller.name}" may not start ${quote(activity)}. Its activities are: ${granted}.`,
      });
    }

    if (caller?.role === "trigger") this.#checkWithoutHints(activity, queue);

    const json = this.#catalogue.checkedInput(activity, input);
    const job: NewJob = { activity, queue: this.#queueFor(activity, queue), priority, input: json };
    const ofQueue = this.#contextOf(job.queue);
    const context =
      "role" in by
        ? contextForCaller(by, named, ofQueue, queue === undefined ? ofQueue : this.#usualContext(activity))
        : contextForChild(by, named, ofQueue);
    if (context !== SYSTEM_CONTEXT) {
      this.#contexts.checkActivity(context, activity);
      job.context = context;
    }
    if ("role" in by ? by.role === "admin" : by.trusted) job.trusted = true;
    else this.#checkUnprivileged(activity, context, "activity");
    if (caller?.id) job.owner = caller.id;
    if (delay !== undefined) job.delay = milliseconds(delay);
    if (runAt !== undefined) job.runAt = Date.parse(runAt);
    if (deadline !== undefined) job.terms = { deadline: deadlineOf(deadline, job, this.#clock.now()) };
    inTrace(job, caller?.trace);
    if (lockKey !== undefined) job.lockKey = lockKey;
    if (idempotencyKey !== undefined) {
      const lasts = milliseconds(this.#settings.get("settings").spec.keepIdempotencyKeys);
      job.idempotency = { key: idempotencyKey, inputHash: fingerprint(input ?? JSON.parse(json)), lasts };
    }
    this.guard.protect(job, caller, redactors);
    return job;
  }

  /** `admit` for one caller's batch. A job that differs from the one before only in its input has only that checked. */
  forBatch(caller: Caller): (request: unknown) => NewJob & Guarded {
    let before: { request: Fields; job: NewJob } | undefined;
    return (request) => {
      if (before && differsOnlyInInput(before.request, request))
        return { ...before.job, input: this.#catalogue.checkedInput(before.job.activity, request.input) };
      const job = this.admit(request, caller);
      const followsInput = job.idempotency || this.#catalogue.schemaWithSecrets(job.activity);
      before = followsInput ? undefined : { request: request as Fields, job };
      return job;
    };
  }

  /** The queue and the context of a job that a definition asks for. Throws a Refusal that names the field. */
  placeTask(activity: string, named: { queue?: string; context?: string }): { queue: string; context: string } {
    const queue = this.#queueFor(activity, named.queue);
    const context = named.context ?? this.#contextOf(queue);
    this.#contexts.checkActivity(context, activity);
    return { queue, context };
  }

  /** The usual refusals would tell a trigger what other activities and queues there are. */
  #checkWithoutHints(activity: string, queue: string | undefined): void {
    if (!this.#catalogue.has(activity))
      throw Refusal.invalid({ field: "activity", message: `${quote(activity)} is unknown. Check its name.` });
    if (queue === undefined) return;
    const spec = this.#queues.find(queue)?.spec;
    if (!spec || (spec.activity ?? activity) !== activity)
      throw Refusal.invalid({ field: "queue", message: `${quote(queue)} is no queue for ${activity}. Leave it out.` });
  }

  /** A job's new input, as JSON. Only one who could have enqueued the job in its context may give it. */
  admitCorrection(
    job: { activity: string; context: string; terms: string | null },
    input: unknown,
    caller: Caller,
  ): string {
    const { activity, context } = job;
    if (pluginOf(activity) === OWN_PLUGIN)
      throw Refusal.invalid({
        field: "input",
        message: `that of ${activity} cannot be changed. Retry the job without one.`,
      });
    if (context !== this.#usualContext(activity)) checkGranted(caller, context, "input", "cannot be changed, since ");
    if (caller.role !== "admin") this.#checkUnprivileged(activity, context, "input");
    // An expression that was left as it was is still one.
    const kept = (termsOf(job).slots ?? []).filter(([path, text]) => valueAt(input, path) === text);
    return this.#catalogue.checkedInput(
      activity,
      input,
      kept.map(([path]) => path),
    );
  }

  /** Refuses to retry a job that could never run. */
  checkContextExists(context: string): void {
    if (!this.#contexts.definitions.find(context))
      throw new Refusal("conflict", `the context "${context}" has been deleted. Define it again to retry its jobs.`);
  }

  #checkUnprivileged(activity: string, context: string, field: string): void {
    if (!this.#catalogue.checkActivity(activity).privileged || this.#contexts.grantsPrivileged(context, activity))
      return;
    throw Refusal.forbidden({
      field,
      message: `${activity} is privileged: only an admin, or a job that an admin started, may give it input. An admin can grant it under \`privileged\` in the job's context, which is "${context}".`,
    });
  }

  #contextOf(queue: string): string {
    return this.#queues.find(queue)?.spec.context ?? SYSTEM_CONTEXT;
  }

  #usualContext(activity: string): string {
    return this.#contextOf(this.#queueFor(activity, undefined));
  }

  #queueFor(activity: string, named: string | undefined): string {
    this.#ownQueues ??= new Map(
      this.#queues
        .all()
        .toReversed()
        .map(({ name, spec }) => [spec.activity, name]),
    );
    if (named === undefined) return this.#ownQueues.get(activity) ?? STANDARD_QUEUE;

    const refuse = (message: string): Refusal => Refusal.invalid({ field: "queue", message });
    const spec = this.#queues.find(named)?.spec;
    if (!spec) throw refuse(unknownName(named, this.#queues.names(), "Define it first, or leave it out."));
    if (named === SYSTEM_QUEUE)
      throw refuse(`"${named}" is kept for the built-in activities. Leave it out, or name another.`);
    if (spec.activity !== undefined && spec.activity !== activity)
      throw refuse(`"${named}" takes only ${spec.activity}, not ${activity}`);
    return named;
  }
}

function differsOnlyInInput(known: Fields, request: unknown): request is Fields {
  if (typeof request !== "object" || request === null) return false;
  for (const field in known) if (field !== "input" && known[field] !== (request as Fields)[field]) return false;
  for (const field in request) if (field !== "input" && !Object.hasOwn(known, field)) return false;
  return true;
}

export function keyConflictFault({ firstId }: KeyConflict): FieldFault {
  const first = firstId === undefined ? "another job" : `job ${firstId}`;
  return {
    field: "idempotencyKey",
    message: `was used for ${first} with other input. Send the same input, or use a new key. Keep what may change between repeats, such as today's date, out of the input.`,
  };
}
