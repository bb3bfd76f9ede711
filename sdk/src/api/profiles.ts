import { z } from "zod";
import { instant } from "./instant.ts";
import { JobState } from "./jobs.ts";

export const Phase = z.enum(["receive", "parse", "map", "store", "format", "deliver", "done"]);
export type Phase = z.infer<typeof Phase>;

/** A profile's job has this as its `progress`, and then as its `output`. */
export const ConversionReport = z.object({
  phase: Phase.describe("The one that it is in, or in which it failed"),
  counts: z.object({
    bytesRead: z.int(),
    parsed: z.int().describe("Records, rejected ones included"),
    rejected: z.int(),
    mapped: z.int().describe("Records of the result"),
    bytesWritten: z.int(),
    stored: z.int().describe("Records"),
    delivered: z.int().describe("Deliveries"),
  }),
  timings: z.partialRecord(Phase, z.number()).describe("Milliseconds in each phase, without those throttled"),
});
export type ConversionReport = z.infer<typeof ConversionReport>;

export const ProfileJobView = ConversionReport.extend({
  jobId: z.string(),
  profile: z.string(),
  version: z.int(),
  state: JobState,
  receivedAt: instant,
  size: z.int().describe("Of the input, in bytes"),
  name: z.string().nullable().describe("Of the input's file. Always null for a viewer"),
  contentType: z.string().nullable(),
  backup: z
    .object({
      expiresAt: instant.nullable().describe("Null while the job is unfinished, or broken and not restarted"),
      indexed: z.boolean(),
    })
    .nullable()
    .describe("Null once it is gone"),
  result: z.object({ size: z.int(), contentType: z.string() }).nullable().describe("While it can be downloaded"),
  restartOf: z.string().nullable(),
  restartedBy: z.string().nullable().describe("The latest restart"),
  replayOf: z.string().nullable(),
  replayedBy: z.string().nullable(),
});
export type ProfileJobView = z.infer<typeof ProfileJobView>;

export const RejectedRecord = z.object({
  record: z.int().describe("Its number, from 1"),
  line: z.int(),
  phase: Phase,
  message: z.string(),
  content: z.string().describe("As it was read: its text, or the JSON of its fields"),
});
export type RejectedRecord = z.infer<typeof RejectedRecord>;

export const BackupView = z.object({
  jobId: z.string(),
  profile: z.string(),
  state: JobState,
  createdAt: instant,
  size: z.int(),
  name: z.string().nullable(),
  restartedBy: z.string().nullable(),
  snippet: z.string().optional().describe("With `q`: the text around a hit"),
  hit: z.object({ start: z.int(), end: z.int() }).optional().describe("Where in the snippet, in UTF-16 units"),
});
export type BackupView = z.infer<typeof BackupView>;

export const BulkRestart = z.object({
  count: z.int(),
  confirm: z.string().optional().describe("Nothing was restarted yet. Send the same body with this to do it"),
});
export type BulkRestart = z.infer<typeof BulkRestart>;

export const Trial = ConversionReport.extend({
  parsed: z.array(z.unknown()).describe("The first 20 records"),
  mapped: z.array(z.unknown()).describe("The first 20 records of the result"),
  rejected: z.array(RejectedRecord).describe("The first 20"),
  result: z
    .object({ contentType: z.string(), text: z.string().optional(), base64: z.string().optional() })
    .nullable()
    .describe("As text if it is UTF-8, and else as base64. Null after an error"),
  error: z.string().nullable(),
});
export type Trial = z.infer<typeof Trial>;

export const ProfileStatus = z.object({
  hook: z.string().nullable().describe("The path that takes its inputs, if it receives by HTTP"),
  service: z.string().nullable().describe("The SID of the service that fetches them otherwise"),
  lastJob: z.object({ id: z.string(), state: JobState, createdAt: instant }).nullable(),
  broken: z.int().describe("Jobs that are broken and not yet restarted, counted up to 10,000"),
});
export type ProfileStatus = z.infer<typeof ProfileStatus>;

export const SpecChange = z.object({
  field: z.string().describe("Such as `map.fields.total`"),
  before: z.unknown().optional().describe("Absent if it was added"),
  after: z.unknown().optional().describe("Absent if it was taken out"),
});
export type SpecChange = z.infer<typeof SpecChange>;

const way = z.object({ options: z.record(z.string(), z.unknown()).optional().describe("A JSON Schema") });
const offered = z.object({ name: z.string(), description: z.string().optional() });

export const FormatView = offered.extend({
  reader: way.optional(),
  writer: way.extend({ extension: z.string() }).optional(),
});
export type FormatView = z.infer<typeof FormatView>;

export const ChannelView = offered.extend({
  receiver: way.extend({ interval: z.string().optional().describe("The default, if it polls") }).optional(),
  sender: way.extend({ takes: z.enum(["bytes", "records"]) }).optional(),
});
export type ChannelView = z.infer<typeof ChannelView>;
