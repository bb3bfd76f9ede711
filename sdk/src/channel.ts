import type { InputSchema } from "./activity.ts";
import type { Duration } from "./duration.ts";
import type { Job } from "./job.ts";
import type { Placeholders } from "./placeholders.ts";

/** What both ends of a channel get. `fetch`, `path` and `address` also allow the places that the profile names. */
export interface ChannelHandle extends Pick<Job, "signal" | "log" | "fetch" | "path" | "address"> {
  readonly profile: string;
}

/** One input, which becomes one backup and one job. */
export interface Message {
  /** If the stream throws, `accept` rejects with that error and nothing is kept. */
  body: Uint8Array | AsyncIterable<Uint8Array>;
  /** Of its file, without a folder. */
  name?: string;
  contentType?: string;
  /** The encoding that the sender named. */
  charset?: string;
  /**
   * What stays the same when the source hands the message over again, in up to 256 characters. A second message with
   * this id makes no second job of the profile, and its body may be left unread.
   */
  id?: string;
  /** Becomes the profile's cursor in the commit that makes the job, or finds it made. */
  cursor?: unknown;
}

export interface Accepted {
  jobId: string;
  /** Whether the job is that of an earlier message with the same id. */
  duplicate: boolean;
}

/** How far a profile has read its source: a JSON value of up to 1 MB, which outlives restarts and moves between nodes. */
export interface Cursor {
  get<Value = unknown>(): Promise<Value | undefined>;
  /** Durable once it resolves. */
  set(value: unknown): Promise<void>;
}

/** Where a receiver puts what it gets. */
export interface Inbox extends ChannelHandle {
  readonly cursor: Cursor;
  /**
   * Resolves once the backup and the job are durable: only then may the source be acknowledged or deleted. It rejects
   * with a `PermanentError` for a message that can never be taken, such as one past the node's limit of size.
   */
  accept(message: Message): Promise<Accepted>;
  /** A sign of life. Each `accept`, each chunk that it reads and the end of a poll are signs too. */
  alive(): void;
}

export interface PollingReceiver<Options = unknown> {
  /** Checks what stands beside `channel` and `interval` in a profile's `receive`. */
  options?: InputSchema<Options>;
  /** From the end of one poll to the start of the next, unless the profile sets its own `interval`. */
  interval: Duration;
  /** Accepts what is there, and returns. What it throws shows on its service, and the next poll comes all the same. */
  poll(options: Options, inbox: Inbox): Promise<void>;
  listen?: undefined;
}

export interface ListeningReceiver<Options = unknown> {
  /** Checks what stands beside `channel` in a profile's `receive`. */
  options?: InputSchema<Options>;
  /**
   * Accepts what comes until `inbox.signal` is aborted, then closes all and returns. It gives a sign of life once it
   * listens, and at least every 30 s. If it ends before the signal, it is started again after a pause.
   */
  listen(options: Options, inbox: Inbox): Promise<void>;
  poll?: undefined;
}

export type ChannelReceiver<Options = unknown> = PollingReceiver<Options> | ListeningReceiver<Options>;

interface AnyDelivery {
  /**
   * For the other side to know a repeat by: the same on every attempt, and shared with no other delivery, even of
   * another installation. Up to 128 letters, digits, `-` and `_`.
   */
  readonly key: string;
  /** For `fillName`, `fillUrl` and `fillText`. */
  readonly placeholders: Placeholders;
}

/** A job's formatted result, or that of one record. */
export interface Delivery extends AnyDelivery {
  /** In bytes. */
  readonly size: number;
  readonly contentType: string;
  /** From the start, each time that it is called. */
  bytes(): AsyncIterable<Uint8Array>;
}

/** A job's mapped records, or one of them. */
export interface RecordDelivery extends AnyDelivery {
  /** In batches, and from the start each time that it is called. */
  records(): AsyncIterable<readonly unknown[]>;
}

/** The way to one destination, for one attempt of one job. It gets one delivery at a time. */
export interface Destination<Given = Delivery> {
  /**
   * Resolves once the other side has it for good, with a small JSON receipt if there is one to show. A
   * `PermanentError` breaks the job. Any other error is retried, a `RetryLater` no sooner than it asks.
   */
  send(delivery: Given): Promise<unknown>;
  /** Called after the last delivery, and after a failure. What it throws is only logged. */
  close?(): unknown;
}

interface SenderOf<Options, Given> {
  /** Checks what stands beside `channel` and `per` in a profile's `store` or `deliver`. */
  options?: InputSchema<Options>;
  open(options: Options, handle: ChannelHandle): Destination<Given> | Promise<Destination<Given>>;
}

export interface ByteSender<Options = unknown> extends SenderOf<Options, Delivery> {
  takes?: "bytes";
}

/** The kind that a profile's `store` needs. */
export interface RecordSender<Options = unknown> extends SenderOf<Options, RecordDelivery> {
  takes: "records";
}

export type ChannelSender<Options = unknown> = ByteSender<Options> | RecordSender<Options>;

/** A way for data to come in or go out. A channel that goes one way leaves out the other. */
export interface Channel<ReceiveOptions = unknown, SendOptions = unknown> {
  description?: string;
  receiver?: ChannelReceiver<ReceiveOptions>;
  sender?: ChannelSender<SendOptions>;
}

/**
 * Defines a way for data to come in or go out.
 *
 * @example
 * const feed = defineChannel({
 *   receiver: {
 *     options: z.strictObject({ url: reaches("url", z.url()) }),
 *     interval: "1m",
 *     async poll({ url }, inbox) {
 *       const response = await inbox.fetch(url);
 *       if (!response.ok) throw new Error(`${url} answered ${response.status}`);
 *       await inbox.accept({ body: await response.bytes(), id: response.headers.get("etag") ?? undefined });
 *     },
 *   },
 * });
 */
export function defineChannel<ReceiveOptions = unknown, SendOptions = unknown>(
  channel: Channel<ReceiveOptions, SendOptions>,
): Channel<ReceiveOptions, SendOptions> {
  return channel;
}
