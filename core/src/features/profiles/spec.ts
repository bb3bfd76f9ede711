import { WEBHOOK_SCHEMES } from "@millrace/sdk/webhooks";
import { z } from "zod";
import { duration } from "../../kernel/duration.ts";
import { Priority } from "../../kernel/jobs/priority.ts";
import { OwnRetry, ThrottleMode } from "../../kernel/queues/spec.ts";
import { shortList } from "../../kernel/refusal.ts";
import { secretField } from "../../kernel/secrets/field.ts";

/** The one channel that the node serves itself. */
export const HTTP = "http";

export const HookOptions = z.strictObject({
  verify: z
    .strictObject({
      scheme: z.enum(WEBHOOK_SCHEMES).describe("How the sender signs"),
      secret: secretField.describe("Shared with the sender"),
    })
    .optional()
    .describe("Takes a signature of the body in place of a token"),
});

const channel = z.string().describe("Its options stand beside it. GET /api/v1/channels lists them");
const format = z.string().describe("Its options stand beside it. GET /api/v1/formats lists them");
const column = z.string().min(1);
const columns = z.array(column).min(1).max(1000);

const GroupBy = z.strictObject({
  key: z.union([column, columns]).describe("The fields that the rows of one record share"),
  into: column.optional().describe("The field for the list of rows. Absent: `lines`"),
  header: columns
    .optional()
    .describe("The fields that go to the header alone, and must agree in all rows. Absent: it has the first row's"),
});

const Target = z.looseObject({
  channel,
  per: z.enum(["job", "record"]).default("job").describe("One delivery for the whole result, or one for each record"),
});

const Mapping = z
  .strictObject({
    fields: z
      .record(z.string(), z.unknown())
      .optional()
      .describe("Each is a field's name, `=` and JSONata, more fields, or `{each, fields}` for a list"),
    expression: z.string().optional().describe("JSONata over the record. Nothing leaves it out, and a list is several"),
    activity: z.string().optional().describe("Gets each record as its input, and returns the mapped one"),
  })
  .refine((given) => Object.keys(given).length === 1, "must have one of `fields`, `expression` and `activity`");

export const ProfileSpec = z.strictObject({
  description: z.string().max(2000).optional().describe("For people"),
  receive: z
    .looseObject({
      channel,
      interval: duration({ min: "100ms" }).optional().describe("Between polls, for a channel that polls"),
      ...HookOptions.shape,
    })
    .describe("Phase 1: where its inputs come from"),
  parse: z
    .looseObject({
      format,
      groupBy: z.union([column, columns, GroupBy]).optional().describe("Folds rows into a header with lines"),
    })
    .optional()
    .describe("Phase 2: bytes to records. Absent: the bytes pass through"),
  map: Mapping.optional().describe("Phase 3: one of its three fields. Absent: records stay as they are"),
  store: z.looseObject({ channel }).optional().describe("Phase 4: a channel that takes records, such as `sql`"),
  format: z.looseObject({ format }).optional().describe("Phase 5: records to bytes. Absent: `json`"),
  deliver: shortList(Target, 20).default([]).describe("Phase 6: where the result goes, in this order"),
  codes: z
    .record(z.string(), z.record(z.string(), z.unknown()))
    .optional()
    .describe("Code tables by name, for `$code(table, key)`"),
  onRecordError: z
    .enum(["break", "reject"])
    .default("break")
    .describe("`reject` sets a faulty record aside, for replay, and goes on"),
  priority: Priority.default(0).describe("Of its jobs. Higher runs first, and is throttled less"),
  singleInstance: z.boolean().default(false).describe("Its jobs run one at a time, in the order of their inputs"),
  backup: z
    .strictObject({
      days: z
        .int()
        .min(-1)
        .max(36_500)
        .default(-1)
        .describe("-1 takes the settings' backupDays. 0 deletes the backup as soon as its job succeeds"),
      index: z.boolean().default(false).describe("Whether a search finds its backups"),
    })
    .prefault({})
    .describe("Of each input"),
  limits: z
    .strictObject({
      maxInputKb: z
        .int()
        .min(1)
        .optional()
        .describe("A larger input is backed up, and its job breaks. A restart ignores the limit"),
      warnAfter: duration({ min: "1ms" })
        .optional()
        .describe("One alert once an attempt has run this long. The job goes on"),
    })
    .prefault({})
    .describe("On each of its jobs"),
  throttle: ThrottleMode,
  extensions: shortList(z.string(), 100).default([]).describe("They run inside those of the queue"),
  queue: z.string().optional().describe("Absent: `standard`"),
  context: z.string().optional().describe("Absent: that of the queue"),
  retry: OwnRetry.optional().describe(
    "In place of the queue's. Absent: 33 attempts over about a day, with waits that double from `10s` to `1h`",
  ),
  timeout: duration({ min: "1ms" }).optional().describe("For one attempt, in place of the queue's. Absent: none"),
});
export type ProfileSpec = z.infer<typeof ProfileSpec>;
export type GroupBySpec = z.infer<typeof GroupBy>;
