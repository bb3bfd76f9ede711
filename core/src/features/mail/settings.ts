import { addressText } from "@millrace/sdk/executor/mail/addresses";
import { z } from "zod";
import { duration } from "../../kernel/duration.ts";
import { secretField } from "../../kernel/secrets/field.ts";
import { inOurSpelling } from "./spellings.ts";

const Smtp = z
  .strictObject({
    host: z
      .string()
      .regex(/^[\w.-]{1,253}$|^[\da-f]*:[\da-f.]*:[\da-f:.]*$/i, 'must be a host alone, such as "smtp.example.com"')
      .describe("The server's name or address"),
    port: z.int().min(1).max(65_535).optional().describe("The default is 587, or 465 with `secure`"),
    from: addressText
      .optional()
      .describe("The sender. The default is `user`, if that is an address, or else `millrace@` and the machine's name"),
    user: z.string().min(1).max(256).optional().describe("The account, if the server asks for one"),
    password: secretField.optional().describe("Its password"),
    secure: z.boolean().optional().describe("TLS from the first byte. The default is true on port 465"),
    starttls: z
      .boolean()
      .optional()
      .describe(
        "Without `secure`: true demands STARTTLS, and false sends in clear. The default is true, but for loopback",
      ),
    ca: z
      .string()
      .max(100_000)
      .includes("-----BEGIN CERTIFICATE-----", "must be the text of a certificate, in PEM")
      .optional()
      .describe("The certificate of a private authority, in PEM"),
    rate: z
      .strictObject({
        limit: z.int().min(1).max(100_000).describe("How many mails"),
        per: duration({ min: "1ms", max: "1d" }).describe("In what time"),
      })
      .default({ limit: 300, per: "1m" })
      .describe("At most `limit` mails are tried in any period of `per`, in the whole cluster"),
    retry: z
      .strictObject({
        attempts: z.int().min(1).max(10_000).default(250).describe("In all. The defaults last about five days"),
        initialDelay: duration({ min: "10ms", max: "1d" }).default("2s").describe("The wait after the first failure"),
        maxDelay: duration({ min: "10ms", max: "1d" }).default("30m").describe("The longest wait"),
      })
      .prefault({})
      .describe("For temporary failures. The delay doubles each time"),
  })
  .refine(({ user, password }) => !password || user, { path: ["user"], error: "is required with a password" })
  .refine(({ user, password }) => !user || password, { path: ["password"], error: "is required with a user" });
export type Smtp = z.output<typeof Smtp>;

export const mailSettings = {
  smtp: z.preprocess(inOurSpelling, Smtp).optional().describe("The server that sends mail. Without one, mail waits"),
};
