import { reaches, secret, template, timespan, z } from "@millrace/sdk";
import { namePattern } from "@millrace/sdk/folder";

const port = z.int().min(1).max(65_535).optional();
const server = {
  host: reaches("host").describe("The server's name or address"),
  secure: z.boolean().optional().describe("TLS from the first byte. Absent: on the ports 993 and 465"),
  starttls: z
    .boolean()
    .optional()
    .describe("Without secure: true demands STARTTLS, and false talks in clear. Absent: true, unless on loopback"),
  ca: z.string().optional().describe("The certificate, in PEM, of a private authority to trust"),
  timeout: timespan().prefault("2m").describe("How long the server may be silent"),
};
export type Server = z.infer<z.ZodObject<typeof server>>;

export const receiving = z.strictObject({
  ...server,
  port: port.describe("Absent: 993, or 143 where secure is false or starttls is set"),
  user: z.string().min(1).describe("The account"),
  password: secret().describe("Its password"),
  mailbox: z.string().min(1).default("INBOX").describe("The mailbox to read"),
  take: z
    .enum(["attachments", "message"])
    .default("attachments")
    .describe("A job for each attachment, or one for the whole mail as it is"),
  pattern: namePattern().optional().describe("A regular expression for the whole name of an attachment"),
  moveTo: z.string().min(1).optional().describe("A mailbox for what has been backed up. Absent: it is marked as read"),
  delete: z.boolean().default(false).describe("Whether to delete what has been backed up, if there is no moveTo"),
});
export type Receiving = z.infer<typeof receiving>;

const address = template().regex(/@|\{/, "must be a mail address, such as orders@example.com");
const addresses = z.union([address, z.array(address).min(1).max(100)]);

export const sending = z.strictObject({
  ...server,
  port: port.describe("Absent: 587, or 465 with secure"),
  user: z.string().min(1).optional().describe("The account, if the server asks for one"),
  password: secret().optional().describe("Its password"),
  from: z
    .string()
    .regex(/@/, "must be a mail address")
    .describe("The sender, as a@example.com or Name <a@example.com>"),
  to: addresses.describe("An address or a list. A placeholder must stand for one bare address"),
  cc: addresses.optional().describe("As to"),
  bcc: addresses.optional().describe("As to"),
  subject: template().default("{profile} {jobId}").describe("May have placeholders"),
  text: template().default("").describe("The words beside the attachment. May have placeholders"),
  name: template().min(1).optional().describe("Of the attachment. Absent: {jobId}.{extension}"),
  inline: z.boolean().default(false).describe("Whether the result is the mail's own text, and no attachment"),
});
export type Sending = z.infer<typeof sending>;
