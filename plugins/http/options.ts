import { reaches, secret, template, timespan, z } from "@millrace/sdk";
import { faultOfKey, WEBHOOK_SCHEMES } from "@millrace/sdk/webhooks";

const URL_SHAPE = /^https?:\/\/[^\s/?#@{}]+(?:[/?#].*)?$/;
const url = (text: z.ZodString = z.string().max(8192)) =>
  text.regex(URL_SHAPE, "must start with http:// or https:// and a fixed host, and hold no password: use auth");

const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "must be the name of a header");

const OF_THE_CONNECTION = /^(?:content-length|transfer-encoding|connection|host|expect|upgrade|keep-alive)$/i;
const UNSETTABLE = "belongs to the connection, and cannot be set";
const headers = <Value extends z.ZodType>(value: Value) =>
  z.record(headerName, value).superRefine((given, context) => {
    for (const name of Object.keys(given).filter((each) => OF_THE_CONNECTION.test(each)))
      context.addIssue({ code: "custom", path: [name], message: UNSETTABLE });
  });

const auth = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("basic"),
    user: z
      .string()
      .regex(/^[^:]*$/)
      .describe("The account"),
    password: secret().describe("Its password"),
  }),
  z.strictObject({ type: z.literal("bearer"), token: secret().describe("Sent in the Authorization header") }),
  z.strictObject({
    type: z.literal("oauth2"),
    tokenUrl: reaches("url", url()).describe("Gives tokens for client credentials"),
    clientId: z.string().describe("Of the client there"),
    clientSecret: secret().describe("Of that client"),
    scope: z.string().optional().describe("What the token is asked for"),
    parameters: z.record(z.string(), z.string()).optional().describe("More for the token request, such as audience"),
    credentialsIn: z.enum(["header", "body"]).default("header").describe("Where the token request carries them"),
  }),
]);
export type Auth = z.infer<typeof auth>;

const common = {
  secretHeaders: headers(secret()).default({}).describe("Headers whose values are secrets"),
  auth: auth.optional().describe("Basic, Bearer, or OAuth2 client credentials"),
  timeout: timespan().prefault("30s").describe("How long the server may take nothing and answer nothing"),
  idempotencyHeader: headerName
    .refine((name) => !OF_THE_CONNECTION.test(name), UNSETTABLE)
    .nullable()
    .default("Idempotency-Key")
    .describe("Carries a key that stays the same in a retry. null sends none"),
};

export const sending = z.strictObject({
  url: reaches("url", url(template())).describe("May have placeholders in its path and query"),
  method: z.enum(["POST", "PUT", "PATCH"]).default("POST").describe("Of the request"),
  headers: headers(template()).default({}).describe("Their values may have placeholders"),
  ...common,
  sign: z
    .strictObject({
      scheme: z.enum(WEBHOOK_SCHEMES).describe("How the receiver checks it"),
      secret: secret().describe("Shared with the receiver"),
    })
    .superRefine((key, context) => {
      const message = faultOfKey(key);
      if (message) context.addIssue({ code: "custom", path: ["secret"], message });
    })
    .optional()
    .describe("Signs the body as a webhook"),
});
export type Sending = z.infer<typeof sending>;

export const request = z.strictObject({
  url: url().describe("Its host must be among those of the job's context"),
  method: z
    .enum(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"])
    .optional()
    .describe("Absent: POST if there is a body, and otherwise GET"),
  query: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .default({})
    .describe("Added to the URL"),
  headers: headers(z.string()).default({}).describe("Of the request"),
  body: z.unknown().optional().describe("A string is sent as it is, and any other value as JSON"),
  ...common,
  allowStatus: z.array(z.int().min(300).max(599)).default([]).describe("Those that count as success, besides 2xx"),
  answer: z
    .enum(["auto", "text", "base64"])
    .default("auto")
    .describe("How the answer's body is returned. auto parses JSON, and gives all else as text"),
});
export type Request = z.infer<typeof request>;
