/** What job threads, the node and the store share of a mail. */

export interface Mailbox {
  name: string;
  address: string;
}

/** A mail as it is sent. */
export interface Letter {
  to: Mailbox[];
  cc?: Mailbox[];
  bcc?: Mailbox[];
  replyTo?: Mailbox[];
  subject: string;
  text?: string;
  html?: string;
  /** Each `content` is base64. */
  attachments?: { filename: string; content: string; contentType?: string; cid?: string }[];
}

export interface NewMail {
  /** Stands for its key, or is random. A second mail with the same is dropped. The Message-ID is made of it. */
  token: string;
  /** What lists show, with any secret taken out. */
  shown: { key?: string; subject: string; recipients: string[] };
  /** The JSON of a Letter, which is encrypted if it may hold a secret. */
  letter: string;
}

export type MailEffect = NewMail & { mayHoldSecret: boolean };

export const placeOf = (token: string): string => `mail ${token}`;

export function recipientsOf({ to, cc = [], bcc = [] }: Letter): string[] {
  return [...new Map([...to, ...cc, ...bcc].map(({ address }) => [address.toLowerCase(), address])).values()];
}
