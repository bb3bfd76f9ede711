import { z } from "zod";
import { instant } from "./instant.ts";

export const MailState = z.enum(["pending", "sent", "failed", "cancelled"]);
export type MailState = z.infer<typeof MailState>;

export const Recipient = z.object({
  address: z.string(),
  state: z.enum(["pending", "sent", "failed"]),
  error: z.string().optional().describe("The server's last refusal"),
});
export type Recipient = z.infer<typeof Recipient>;

export const MailView = z.object({
  id: z.string(),
  state: MailState.describe("`failed` if any recipient has failed, even if others have got it"),
  subject: z.string(),
  recipients: z.array(Recipient),
  key: z.string().nullable(),
  messageId: z.string().nullable().describe("Set before the first attempt, and the same in every one"),
  jobId: z.string().nullable().describe("Null for an alert's mail"),
  attempts: z.int(),
  error: z.string().nullable(),
  why: z.string().nullable().describe("What a pending mail waits for"),
  createdAt: instant,
  nextAttemptAt: instant.nullable(),
  endedAt: instant.nullable(),
});
export type MailView = z.infer<typeof MailView>;
