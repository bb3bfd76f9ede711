import { connect, type Socket } from "node:net";
import { basename } from "node:path";
import { Readable } from "node:stream";
import { type ChannelHandle, type Delivery, type Destination, fillText, PermanentError } from "@millrace/sdk";
import { fileNameOf } from "@millrace/sdk/folder";
import { createTransport, type SendMailOptions } from "nodemailer";
import type { Sending } from "./options.ts";
import { routeTo } from "./route.ts";

type Rejection = Error & { responseCode?: number; recipient?: string };

export async function open(options: Sending, handle: ChannelHandle): Promise<Destination> {
  const { user, password, ca, timeout } = options;
  const { starttls, ...route } = await routeTo(options, options.port ?? (options.secure ? 465 : 587), handle);
  const server = `the SMTP server ${options.host}:${route.port}`;
  let socket: Socket | undefined;
  const transport = createTransport({
    ...route,
    requireTLS: starttls,
    ignoreTLS: !starttls,
    tls: { ca },
    auth: user === undefined ? undefined : { user, pass: password },
    connectionTimeout: timeout,
    greetingTimeout: timeout,
    socketTimeout: timeout,
    disableFileAccess: true,
    disableUrlAccess: true,
    // A socket of our own can be cut when the job is stopped.
    getSocket(_options: unknown, done: (error: Error | null, given?: { connection: Socket }) => void) {
      const connection = connect({ host: route.host, port: route.port, signal: handle.signal }).once("error", done);
      connection.once("connect", () => done(null, { connection: connection.off("error", done).on("error", () => {}) }));
      socket = connection;
    },
  });

  const failure = (message: string, rejections: Rejection[]): Error =>
    new (rejections.every(({ responseCode = 0 }) => responseCode >= 500) ? PermanentError : Error)(
      `${server}: ${message}`,
    );

  return {
    async send(delivery) {
      handle.signal.throwIfAborted();
      const sent = await transport.sendMail(mailOf(options, delivery)).catch((error: Rejection) => {
        socket?.destroy();
        throw failure(error.message, [error]);
      });
      const rejections: Rejection[] = sent.rejectedErrors ?? [];
      if (rejections.length === 0) return { messageId: sent.messageId, response: sent.response };
      const refused = rejections.map(({ recipient, message }) => `${recipient} (${message})`).join(", ");
      throw failure(`it took the mail for ${sent.accepted.join(", ")}, but not for ${refused}`, rejections);
    },
    close: () => void socket?.end(),
  };
}

/** Data must not add a recipient, as `a@example.com, b@example.org` would. */
function onlyAnAddress(value: string): string {
  if (!/[\s\p{Cc},;:<>()"\\]/u.test(value.trim())) return value.trim();
  throw new PermanentError(`${JSON.stringify(value.slice(0, 100))} is not one bare mail address`);
}

function mailOf(options: Sending, delivery: Delivery): SendMailOptions {
  const { key, placeholders, contentType } = delivery;
  const recipients = (given: string | string[] = []): string[] =>
    [given].flat().map((text) => {
      const filled = fillText(text, placeholders, onlyAnAddress);
      if (!filled.includes("@")) throw new PermanentError(`${JSON.stringify(filled)} is not a mail address`);
      return filled;
    });
  // In base64, even the line ends of a text arrive as they are.
  const result = { content: Readable.from(delivery.bytes()), contentType, contentTransferEncoding: "base64" } as const;
  const filename = basename(fileNameOf(options.name, placeholders));
  return {
    from: options.from,
    to: recipients(options.to),
    cc: recipients(options.cc),
    bcc: recipients(options.bcc),
    subject: fillText(options.subject, placeholders),
    // By this a mailbox knows a repeat.
    messageId: `<${key}@${/@([\w.-]+)>?\s*$/.exec(options.from)?.[1] ?? "millrace.invalid"}>`,
    ...(options.inline
      ? { alternatives: [{ ...result, contentType: contentType.replace(/^(?!text\/html)[^;]+/, "text/plain") }] }
      : { text: fillText(options.text, placeholders) || "\n", attachments: [{ ...result, filename }] }),
  };
}
