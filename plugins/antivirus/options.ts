import { defineSetup, timespan, z } from "@millrace/sdk";

const config = z.strictObject({
  clamd: z
    .string()
    .regex(
      /^(?:\/[^\0]+|(?:[\w.-]+|\[[\da-fA-F:.]+\]):\d{1,5})$/,
      "must be the absolute path of a socket, or host:port",
    )
    .describe("Its LocalSocket, such as /run/clamav/clamd.ctl, or the host:port of its TCPSocket"),
  maxSizeMb: z
    .int()
    .min(1)
    .max(2047)
    .default(25)
    .describe("A larger input is refused. Keep it within clamd's MaxFileSize, past which that says OK unseen"),
  timeout: timespan().prefault("3m").describe("How long clamd may be silent"),
  retryAfter: timespan().prefault("30s").describe("How long a job waits when clamd cannot scan"),
  quarantine: z.string().min(1).default("data/quarantine").describe("The folder for a rule's infected files"),
});
export type Config = z.infer<typeof config>;

export const setup = defineSetup({ config });
