import { z } from "zod";
import { PermanentError } from "../../index.ts";
import { Mailboxes, oneLine } from "./addresses.ts";
import { type Letter, recipientsOf } from "./letter.ts";

const MOST_RECIPIENTS = 100;
const MOST_BYTES = 10 * 2 ** 20;

const line = (longest: number) => z.string().max(longest).transform(oneLine);

const Attachment = z
  .strictObject(
    {
      filename: line(255).refine((name) => name !== "", "must not be empty"),
      content: z.union([z.string(), z.instanceof(Uint8Array)], "must be text or bytes. No path or URL is ever read"),
      encoding: z.literal("base64").optional(),
      contentType: line(255)
        .pipe(z.string().regex(/^[\w.+-]+\/[\w.+-]+\s*(;[ -~]*)?$/, 'must be a media type, such as "text/csv"'))
        .optional(),
      cid: z
        .string()
        .regex(/^[\w.@-]{1,128}$/, 'must be 1 to 128 letters, digits, ".", "@", "-" and "_"')
        .optional(),
    },
    "must be {filename, content, encoding, contentType, cid}. No path or URL is ever read",
  )
  .refine(({ content, encoding }) => !encoding || typeof content !== "string" || !/[^\w+/=\s-]/.test(content), {
    path: ["content"],
    error: "is not base64",
  });

const Mail = z.strictObject(
  {
    to: Mailboxes,
    cc: Mailboxes.optional(),
    bcc: Mailboxes.optional(),
    replyTo: Mailboxes.optional(),
    subject: line(998),
    text: z.string().optional(),
    html: z.string().optional(),
    attachments: z.array(Attachment).max(100).optional(),
    key: z.string().min(1).max(256).optional(),
  },
  {
    error: (issue): string | undefined =>
      issue.code === "unrecognized_keys"
        ? `the field ${JSON.stringify(issue.keys[0]?.slice(0, 100))} is unknown. The fields are: ${Object.keys(Mail.shape).join(", ")}`
        : undefined,
  },
);

const refusal = (fault: string): PermanentError => new PermanentError(`job.mail was refused: ${fault}`);

export function checkMail(given: unknown): { letter: Letter; key?: string } {
  const { data, error } = Mail.safeParse(given);
  if (!data) {
    const faults = error.issues.slice(0, 5).map(({ path, message }) => [path.join("."), message].filter(Boolean));
    throw refusal(faults.map((fault) => fault.join(": ")).join("; "));
  }
  const { key, attachments = [], ...fields } = data;
  const files = attachments.map(({ content, encoding, ...file }) => ({
    ...file,
    bytes: typeof content === "string" ? Buffer.from(content, encoding) : Buffer.from(content),
  }));

  const recipients = recipientsOf(fields).length;
  if (recipients === 0 || recipients > MOST_RECIPIENTS)
    throw refusal(`it has ${recipients} recipients, and must have 1 to ${MOST_RECIPIENTS}`);
  const parts = [fields.text ?? "", fields.html ?? "", ...files.map(({ bytes }) => bytes)];
  const size = parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
  if (size > MOST_BYTES)
    throw refusal(`its texts and attachments are ${size} bytes, and the limit is ${MOST_BYTES}. Send a link instead`);

  const encoded = files.map(({ bytes, ...file }) => ({ ...file, content: bytes.toString("base64") }));
  return { letter: { ...fields, attachments: encoded }, key };
}
