import { reaches, secret, template, timespan, z } from "@millrace/sdk";

const broker = {
  url: reaches(
    "url",
    z.string().regex(/^mqtts?:\/\/[^\s/?#@]+\/?$/, "must be mqtts://host:port or mqtt://host:port, with no password"),
  ).describe("Of the broker: mqtts://host:8883, or mqtt://host:1883 in clear"),
  user: z.string().min(1).optional().describe("The account"),
  password: secret().optional().describe("Its password"),
  ca: z.string().optional().describe("The certificate, in PEM, of a private authority to trust"),
  protocol: z.enum(["5", "3.1.1"]).default("5").describe("With 3.1.1, a broker cannot say that it refuses a message"),
  timeout: timespan().prefault("30s").describe("How long the broker may take to answer"),
};
export type Broker = z.infer<z.ZodObject<typeof broker>>;

const filter = z
  .string()
  .min(1)
  .regex(/^(?:(?:[^/+#\0]*|\+)\/)*(?:[^/+#\0]*|\+|#)$/, "must have + only as a whole level, and # only as the last");

export const receiving = z.strictObject({
  ...broker,
  topic: z.union([filter, z.array(filter).min(1).max(100)]).describe("A topic filter, or a list"),
  clientId: z
    .string()
    .min(1)
    .optional()
    .describe("Under which the broker keeps messages. Absent: one is made, and kept"),
  retained: z
    .boolean()
    .default(false)
    .describe("Whether to take the retained message that each subscription begins with"),
});
export type Receiving = z.infer<typeof receiving>;

export const sending = z.strictObject({
  ...broker,
  topic: template()
    .regex(/^[^+#\0]+$/, "must have no + or #")
    .describe("May have placeholders"),
  retain: z.boolean().default(false).describe("Whether the broker keeps it for later subscribers"),
});
export type Sending = z.infer<typeof sending>;
