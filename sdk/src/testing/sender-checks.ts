import assert from "node:assert/strict";
import type { Channel } from "../channel.ts";
import type { ChannelCheck } from "./channel-conformance.ts";
import { type SendSettings, sendWith } from "./channel-runs.ts";
import { until } from "./until.ts";

export interface TestDestination {
  /** The sender's options for it. A sender that takes records gets two for each delivery, as `{text}`. */
  options: unknown;
  /**
   * The texts that the other side has, as one who reads there would see them. Where a repeat is for that side to
   * drop, by its key, drop it here.
   */
  received(): string[] | Promise<string[]>;
  close?(): unknown;
}

interface Trial {
  send(text: string, job: number, settings?: SendSettings): Promise<unknown>;
  /** A last delivery shows that all before it have had their time to arrive. */
  expect(texts: string[], otherwise: string): Promise<void>;
}

const LONG = "0123456789".repeat(30_000);

const CHECKS: Record<string, (trial: Trial) => Promise<void>> = {
  async "it delivers each whole"({ send, expect }) {
    const texts = ["Grüße\r\nfrom Plzeň\n", LONG, "same", "same"];
    for (const [job, text] of texts.entries()) await send(text, job);
    await expect(texts, "each delivery must arrive once, as it is");
  },

  async "a repeat is known by its key"({ send, expect }) {
    await send("once", 1);
    await send("once", 1);
    await expect(["once"], "a delivery that is sent again must not count twice");
  },

  async "content that breaks off fails, shows nowhere, and arrives in a retry"({ send, expect }) {
    await assert.rejects(send(LONG, 1, { breakWith: new Error("the node has gone") }), "it must fail with its content");
    await send(LONG, 1);
    await expect([LONG], "the half of a delivery must not show");
  },

  async "it sends nothing for a job that has been stopped"({ send, expect }) {
    await assert.rejects(send("late", 1, { signal: AbortSignal.abort() }), "it must fail once its signal is aborted");
    await expect([], "it sent after its signal was aborted");
  },
};

export function senderChecks(
  channel: Channel,
  make: () => TestDestination | Promise<TestDestination>,
  patience: number,
): ChannelCheck[] {
  const takesRecords = channel.sender?.takes === "records";
  const partsOf = (text: string): string[] => (takesRecords ? [text, `${text}!`] : [text]);

  function trialOf(destination: TestDestination): Trial {
    const run = crypto.randomUUID();
    const send: Trial["send"] = (text, job, settings) =>
      sendWith(channel, takesRecords ? partsOf(text).map((part) => ({ text: part })) : text, destination.options, {
        key: `${run}-${job}`,
        placeholders: { jobId: String(job) },
        ...settings,
      });
    return {
      send,
      async expect(texts, otherwise) {
        await send("the last", 99);
        const arrived = async (): Promise<boolean> => (await destination.received()).includes("the last");
        await until(arrived, patience, () => "a delivery that was sent does not arrive");
        assert.deepEqual(
          (await destination.received()).toSorted(),
          [...texts, "the last"].flatMap(partsOf).sort(),
          otherwise,
        );
      },
    };
  }

  return Object.entries(CHECKS).map(([name, check]) => ({
    name: `sending: ${name}`,
    async run() {
      const destination = await make();
      try {
        await check(trialOf(destination));
      } finally {
        await destination.close?.();
      }
    },
  }));
}
