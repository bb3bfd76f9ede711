/** What job threads, the node and the store share of a mail. */

export { type Letter, type Mailbox, recipientsOf } from "@millrace/sdk/executor/mail/letter";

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
