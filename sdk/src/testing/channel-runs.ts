import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import type {
  Accepted,
  Channel,
  ChannelHandle,
  Delivery,
  Destination,
  Inbox,
  Message,
  RecordDelivery,
} from "../channel.ts";
import { owner } from "../executor/owner.ts";
import type { JobLog } from "../job.ts";
import { parseJson, stringifyJson } from "../json.ts";
import type { Placeholders } from "../placeholders.ts";
import { checked } from "./format-runs.ts";
import { openReach, TestAttempt } from "./test-attempt.ts";

export type TakenMessage = Omit<Message, "body" | "cursor"> & { body: Buffer };

/** Within a job of a TestNode, it has that one's `fetch` and folder, and writes to its log too. */
function handleOf(signal: AbortSignal, lines: string[] = []): ChannelHandle {
  const running = owner.getStore();
  const job = running instanceof TestAttempt ? running : undefined;
  const at = (level: keyof JobLog) => (message: string, fields?: Record<string, unknown>) => {
    lines.push(message);
    job?.log[level](message, fields);
  };
  const log: JobLog = { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
  return { profile: "test", signal, log, ...openReach(signal, job?.surroundings) };
}

/**
 * Stands in for the node. It outlives the runs of a receiver, as the database does.
 *
 * @example
 * const inbox = new TestInbox();
 * await inbox.run(feed, { url });
 * assert.equal(String(inbox.messages[0].body), "news");
 */
export class TestInbox {
  /** One for each job that would have been made. */
  readonly messages: TakenMessage[] = [];
  readonly log: string[] = [];
  /** How often the receiver has called `alive`. */
  signsOfLife = 0;
  /** Runs once a body has been read, before anything is durable. It may wait, or throw. */
  beforeCommit: ((message: TakenMessage) => unknown) | undefined;
  /** Runs once all is durable, before the receiver hears of it. It may wait, or throw. */
  afterCommit: ((message: TakenMessage) => unknown) | undefined;
  #cursor: string | undefined;

  /** Polls once, or listens until the signal is aborted. The options are checked first. */
  async run(
    { receiver }: Channel,
    given: unknown = {},
    signal: AbortSignal = new AbortController().signal,
  ): Promise<void> {
    if (!receiver) throw new TypeError("the channel has no receiver");
    const options = await checked(receiver.options, given);
    const inbox: Inbox = {
      ...handleOf(signal, this.log),
      cursor: {
        get: async <Value>() => (this.#cursor === undefined ? undefined : (parseJson(this.#cursor) as Value)),
        set: async (value) => {
          this.#cursor = stringifyJson(value);
        },
      },
      accept: (message) => this.#accept(message),
      alive: () => void this.signsOfLife++,
    };
    await (receiver.poll ? receiver.poll(options, inbox) : receiver.listen(options, inbox));
  }

  async #accept({ body, cursor, ...described }: Message): Promise<Accepted> {
    const message = { ...described, body: body instanceof Uint8Array ? Buffer.from(body) : await buffer(body) };
    await this.beforeCommit?.(message);
    const earlier = this.messages.findIndex(({ id }) => id !== undefined && id === message.id);
    const jobId = String(earlier < 0 ? this.messages.push(message) : earlier + 1);
    if (cursor !== undefined) this.#cursor = stringifyJson(cursor);
    await this.afterCommit?.(message);
    return { jobId, duplicate: earlier >= 0 };
  }
}

export interface SendSettings {
  key?: string;
  contentType?: string;
  placeholders?: Partial<Placeholders>;
  signal?: AbortSignal;
  /** The content breaks off with this error after its first half. */
  breakWith?: Error;
}

/**
 * Makes one delivery as a profile would, with its options checked, and gives the receipt. The content is bytes, or a
 * list for a sender that takes records.
 *
 * @example
 * await sendWith(folder, "id\n7\n", { directory: "out" });
 */
export async function sendWith(
  { sender }: Channel,
  content: string | Uint8Array | readonly unknown[],
  options: unknown = {},
  { key = randomUUID(), contentType = "application/octet-stream", signal, breakWith, ...given }: SendSettings = {},
): Promise<unknown> {
  if (!sender) throw new TypeError("the channel has no sender");
  if (Array.isArray(content) !== (sender.takes === "records"))
    throw new TypeError(`it takes ${sender.takes ?? "bytes"}`);
  const whole = Array.isArray(content) ? content : Buffer.from(content as Uint8Array);
  async function* halves(): AsyncGenerator<unknown> {
    const middle = Math.ceil(whole.length / 2);
    yield whole.slice(0, middle);
    if (breakWith) throw breakWith;
    yield whole.slice(middle);
  }
  const usual = { jobId: "1", profile: "test", extension: "bin", receivedAt: new Date().toISOString() };
  const placeholders = { ...usual, ...given.placeholders };
  const delivery = { key, placeholders, contentType, size: whole.length, bytes: halves, records: halves };

  const handle = handleOf(signal ?? new AbortController().signal);
  const destination: Destination<never> = await sender.open(await checked(sender.options, options), handle);
  try {
    return await destination.send(delivery as Delivery & RecordDelivery as never);
  } finally {
    await destination.close?.();
  }
}
