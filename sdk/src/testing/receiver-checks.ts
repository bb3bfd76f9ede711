import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import type { Channel } from "../channel.ts";
import type { ChannelCheck } from "./channel-conformance.ts";
import { type TakenMessage, TestInbox } from "./channel-runs.ts";
import { until } from "./until.ts";

export interface TestSource {
  /** The receiver's options for it. */
  options: unknown;
  /** Puts a new message there, as a partner would. */
  offer(text: string): unknown;
  /** The offered texts in a message, if its body is not just one of them. */
  textsOf?(message: TakenMessage): string[];
  close?(): unknown;
}

/** Long enough for a receiver that does not wait for `accept` to acknowledge too early. */
const HESITATION = 200;

/** Runs a receiver as its service would: again and again, until it is stopped. */
class Trial {
  readonly inbox = new TestInbox();
  readonly #channel: Channel;
  readonly #source: TestSource;
  readonly #patience: number;
  #stopping = new AbortController();
  #running = false;
  #runs = 0;
  #failure: unknown;

  constructor(channel: Channel, source: TestSource, patience: number) {
    this.#channel = channel;
    this.#source = source;
    this.#patience = patience;
  }

  get texts(): string[] {
    return this.inbox.messages.flatMap((message) => this.#source.textsOf?.(message) ?? String(message.body));
  }

  async start(): Promise<void> {
    this.#stopping = new AbortController();
    const { signal } = this.#stopping;
    const before = this.#runs + this.inbox.signsOfLife;
    this.#running = true;
    void (async () => {
      while (!signal.aborted) {
        await this.inbox.run(this.#channel, this.#source.options, signal).catch((error) => {
          this.#failure = error;
        });
        if (this.#channel.receiver?.poll) this.#runs++;
        await setTimeout(20);
      }
      this.#running = false;
    })();
    await this.until(() => this.#runs + this.inbox.signsOfLife > before, "it gives no sign of life");
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.until(() => !this.#running, "it does not return once its signal is aborted");
  }

  async offer(text: string): Promise<void> {
    await this.#source.offer(text);
  }

  until(holds: () => unknown, otherwise: string): Promise<void> {
    const more = (): string => `It has taken ${this.texts.length}. Its last error: ${this.#failure ?? "none"}`;
    return until(holds, this.#patience, () => `${otherwise}. ${more()}`);
  }

  /** A last message shows that the receiver has had its chance to take one of these twice. */
  async expect(texts: string[], otherwise: string): Promise<void> {
    await this.until(() => this.texts.length >= texts.length, otherwise);
    await this.offer("the last");
    await this.until(() => this.texts.includes("the last"), "it takes no further message");
    assert.deepEqual(
      this.texts.toSorted(),
      [...texts, "the last"].sort(),
      `${otherwise}: it took ${this.texts.length - 1}`,
    );
  }

  /** Fails the next `accept` at that point, once `meanwhile` is done. */
  async failOnce(point: "beforeCommit" | "afterCommit", text: string, meanwhile: () => unknown): Promise<void> {
    let failed = false;
    this.inbox[point] = async () => {
      this.inbox[point] = undefined;
      await meanwhile();
      failed = true;
      throw new Error("the node has gone");
    };
    await this.offer(text);
    await this.until(() => failed, "it does not take a message");
  }

  abort(): void {
    this.#stopping.abort();
  }
}

const CHECKS: Record<string, (trial: Trial) => Promise<void>> = {
  async "it takes each message whole, and once"(trial) {
    const texts = ["one", "Grüße\r\nfrom Plzeň\n", "0123456789".repeat(30_000)];
    for (const text of texts) await trial.offer(text);
    await trial.expect(texts, "it must take each message once, as it is");
  },

  async "it takes a new message that has the content of an earlier one"(trial) {
    await trial.offer("again");
    await trial.until(() => trial.texts.length > 0, "it does not take a message");
    await trial.offer("again");
    await trial.expect(["again", "again"], "two messages with one content must not have one id");
  },

  async "it acknowledges a message only once that is durable"(trial) {
    await trial.failOnce("beforeCommit", "precious", () => setTimeout(HESITATION));
    await trial.expect(["precious"], "a message whose accept failed must come again");
  },

  async "it makes no second job of a message that is delivered again"(trial) {
    await trial.failOnce("afterCommit", "durable", () => {});
    await trial.stop();
    await trial.start();
    await trial.expect(["durable"], "a message that comes again must have its id, or lie behind the cursor");
  },

  async "it stops when told to, takes nothing then, and goes on where it was"(trial) {
    await trial.offer("before");
    await trial.until(() => trial.texts.length > 0, "it does not take a message");
    await trial.stop();
    await trial.offer("meanwhile");
    await setTimeout(HESITATION);
    assert.deepEqual(trial.texts, ["before"], "it took a message after it had stopped");
    await trial.start();
    await trial.expect(["before", "meanwhile"], "it must take what came while it was stopped, and nothing twice");
  },

  async "it loses nothing when it is stopped in the middle of a message"(trial) {
    await trial.failOnce("beforeCommit", "cut short", () => trial.abort());
    await trial.stop();
    await trial.start();
    await trial.expect(["cut short"], "a message that was not durable at the stop must come again");
  },
};

export function receiverChecks(
  channel: Channel,
  make: () => TestSource | Promise<TestSource>,
  patience: number,
): ChannelCheck[] {
  return Object.entries(CHECKS).map(([name, check]) => ({
    name: `receiving: ${name}`,
    async run() {
      const source = await make();
      const trial = new Trial(channel, source, patience);
      try {
        await trial.start();
        await check(trial);
        await trial.stop();
      } finally {
        await trial.stop().catch(() => {});
        await source.close?.();
      }
    },
  }));
}
