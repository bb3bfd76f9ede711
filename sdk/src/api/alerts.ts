import { z } from "zod";
import { instant } from "./instant.ts";

export const AlertKind = z.enum([
  "jobs-broken",
  "file-missing",
  "node-dead",
  "disk-low",
  "service-not-responding",
  "service-crash-loop",
  "service-late",
  "service-failing",
  "deadline-near",
  "deadline-missed",
  "success-due",
  "success-overdue",
  "jobs-unfinished",
  "mail-unfinished",
  "mail-failed",
  "smtp-failing",
  "job-slow",
  "throttled",
]);
export type AlertKind = z.infer<typeof AlertKind>;

export const AlertState = z.enum(["open", "dismissed", "resolved"]);
export type AlertState = z.infer<typeof AlertState>;

export const AlertView = z.object({
  id: z.string(),
  kind: AlertKind,
  state: AlertState,
  subject: z.string().describe("The name of what it is about, such as an activity, a rule or a node"),
  title: z.string().describe("The kind and the subject, as a sentence"),
  message: z.string().nullable().describe("The details, such as an error"),
  withheld: z.literal(true).optional().describe("For a viewer: the message is null"),
  count: z.int().nullable().describe("How many jobs or mails it stands for"),
  link: z.string().describe("The web page's route to the cause, such as `#/jobs/7`"),
  raisedAt: instant,
  sentAt: instant.nullable().describe("When it was last handed to the outbox or the webhook"),
  dismissedAt: instant.nullable(),
  resolvedAt: instant.nullable(),
});
export type AlertView = z.infer<typeof AlertView>;

export const AlertSummary = z.object({
  open: z.int(),
  kinds: z.partialRecord(AlertKind, z.int()).describe("The open alerts, by kind"),
  recipients: z.boolean().describe("Whether the settings name an address or a webhook to send them to"),
  webhookError: z.string().nullable().describe("Why the webhook did not take what now waits for it"),
});
export type AlertSummary = z.infer<typeof AlertSummary>;
