/** `ann@example.com`, `Ann Lee <ann@example.com>`, several with commas between, or a list. */
export type Addresses = string | { name?: string; address: string } | (string | { name?: string; address: string })[];

export interface Attachment {
  filename: string;
  /** Text is sent as UTF-8. No path or URL is ever read: read the file yourself, through `job.path`. */
  content: string | Uint8Array;
  /** Says that `content` is text that stands for bytes. */
  encoding?: "base64";
  /** The default follows from the file name. */
  contentType?: string;
  /** Lets the HTML show it, as `<img src="cid:…">`. */
  cid?: string;
}

export interface Mail {
  to: Addresses;
  cc?: Addresses;
  bcc?: Addresses;
  replyTo?: Addresses;
  subject: string;
  text?: string;
  html?: string;
  attachments?: Attachment[];
  /** Of all mails with one key, from whichever jobs, only the first is sent. */
  key?: string;
}
