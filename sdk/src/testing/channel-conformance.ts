import assert from "node:assert/strict";
import type { Channel } from "../channel.ts";
import { checkDescribed } from "./described-options.ts";
import { receiverChecks, type TestSource } from "./receiver-checks.ts";
import { senderChecks, type TestDestination } from "./sender-checks.ts";

export interface ChannelCheck {
  name: string;
  /** Rejects, with the reason, if the channel fails the check. */
  run(): Promise<void>;
}

/** The other side of a channel. Each check gets a new, empty one. */
export interface ChannelBench {
  source?(): TestSource | Promise<TestSource>;
  destination?(): TestDestination | Promise<TestDestination>;
  /** How many milliseconds a check waits for something that should happen. The default is 20,000. */
  patience?: number;
}

/**
 * The checks that every channel must pass, for any test framework.
 *
 * @example
 * const source = () => {
 *   const directory = mkdtempSync(join(tmpdir(), "in-"));
 *   return { options: { directory }, offer: (text) => writeFileSync(join(directory, randomUUID()), text) };
 * };
 * for (const { name, run } of channelConformance(tray, { source })) test(name, run);
 */
export function channelConformance(
  channel: Channel,
  { source, destination, patience = 20_000 }: ChannelBench,
): ChannelCheck[] {
  const { receiver, sender } = channel;
  assert(receiver || sender, "the channel has neither a receiver nor a sender");
  assert.equal(Boolean(source), Boolean(receiver), "give a source if the channel has a receiver, and only then");
  assert.equal(Boolean(destination), Boolean(sender), "give a destination if the channel has a sender, and only then");
  return [
    {
      name: "its options are described, and unknown ones are refused",
      run: async () => checkDescribed(receiver?.options, sender?.options),
    },
    ...(source ? receiverChecks(channel, source, patience) : []),
    ...(destination ? senderChecks(channel, destination, patience) : []),
  ];
}
