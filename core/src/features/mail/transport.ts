import { hostname } from "node:os";
import { isLoopback } from "@millrace/sdk";
import { Mailboxes } from "@millrace/sdk/executor/mail/addresses";
import { createTransport } from "nodemailer";
import type { Letter, Mailbox } from "./letter.ts";
import type { Smtp } from "./settings.ts";
import type { Reply, SmtpError } from "./verdict.ts";

/** A relay on this machine needs no TLS, and its certificate is usually self-signed. Any other needs a valid one. */
export function securityOf({ host, port, secure = port === 465, starttls, ca }: Omit<Smtp, "rate" | "retry">) {
  const lenient =
    !secure && starttls === undefined && ca === undefined && (host.toLowerCase() === "localhost" || isLoopback(host));
  return {
    port: port ?? (secure ? 465 : 587),
    secure,
    requireTLS: !secure && !lenient && starttls !== false,
    ignoreTLS: starttls === false,
    tls: { ca, rejectUnauthorized: !lenient },
  };
}

function senderOf({ from, user }: Smtp): Mailbox {
  const known = [from, user, `Millrace <millrace@${hostname()}>`].map((text) => Mailboxes.safeParse(text).data?.[0]);
  return known.find(Boolean) ?? { name: "Millrace", address: "millrace@localhost" };
}

export interface Sending {
  letter: Letter;
  to: string[];
  messageId: string;
  date: Date;
  signal: AbortSignal;
}

export interface Transport {
  from: Mailbox;
  send(sending: Sending): Promise<Reply>;
  close(): void;
}

/** One connection for many mails. */
export function openTransport(smtp: Smtp, password: string | undefined): Transport {
  const from = senderOf(smtp);
  const transport = createTransport({
    ...securityOf(smtp),
    host: smtp.host,
    auth: smtp.user === undefined ? undefined : { user: smtp.user, pass: password },
    pool: true,
    maxConnections: 1,
    maxRequeues: 1,
    connectionTimeout: 30_000,
    socketTimeout: 120_000,
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  return {
    from,
    close: () => transport.close(),
    async send({ letter: { bcc: _hidden, attachments = [], ...letter }, to, ...rest }) {
      try {
        const { rejectedErrors = [] } = await transport.sendMail({
          ...letter,
          ...rest,
          from,
          envelope: { from: from.address, to },
          attachments: attachments.map(({ content, ...file }) => ({
            ...file,
            content: Buffer.from(content, "base64"),
          })),
          headers: { "Auto-Submitted": "auto-generated" },
        });
        return { refusals: rejectedErrors as SmtpError[] };
      } catch (error) {
        return { error: error as SmtpError, refusals: (error as SmtpError).rejectedErrors ?? [] };
      }
    },
  };
}
