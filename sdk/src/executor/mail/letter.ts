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

export function recipientsOf({ to, cc = [], bcc = [] }: Letter): string[] {
  return [...new Map([...to, ...cc, ...bcc].map(({ address }) => [address.toLowerCase(), address])).values()];
}
