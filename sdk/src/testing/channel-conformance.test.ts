import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { channelConformance } from "./channel-conformance.ts";

/** A channel over a list, with one of the usual mistakes. */
function listChannel(mistake) {
  let count = 0;
  async function poll({ list }, inbox) {
    while (list.length > 0) {
      const { id, text } = mistake === "acknowledges first" ? list.shift() : list[0];
      const ids = { "has no ids": undefined, "takes the content for the id": text.slice(0, 200) };
      await inbox.accept({ body: Buffer.from(text), id: mistake in ids ? ids[mistake] : id });
      if (mistake !== "acknowledges first") list.shift();
    }
  }
  const open = ({ files }, { signal }) => ({
    async send({ key, bytes }) {
      if (mistake !== "ignores the signal") signal.throwIfAborted();
      if (mistake === "shows halves") {
        for await (const half of bytes()) files.set(key, (files.get(key) ?? "") + half);
        return;
      }
      files.set(mistake === "ignores the key" ? count++ : key, String(await buffer(bytes())));
    },
  });
  async function listen(options, inbox) {
    inbox.alive();
    while (!inbox.signal.aborted) await Promise.all([poll(options, inbox), setTimeout(5)]);
    await new Promise(() => {});
  }
  const channel = { receiver: mistake === "never stops" ? { listen } : { interval: "1s", poll }, sender: { open } };
  return channelConformance(channel, {
    patience: mistake ? 2000 : undefined,
    source: (list = []) => ({ options: { list }, offer: (text) => list.push({ id: String(count++), text }) }),
    destination: (files = new Map()) => ({ options: { files }, received: () => [...files.values()] }),
  });
}

test("a sound channel passes every check", async () => {
  const checks = listChannel();
  await Promise.all(checks.map(({ run }) => run()));
  expect(checks).toHaveLength(11);
});

test.concurrent.for([
  ["acknowledges first", "only once that is durable", "must come again"],
  ["acknowledges first", "stopped in the middle", "must come again"],
  ["has no ids", "delivered again", "must have its id"],
  ["takes the content for the id", "content of an earlier one", "must not have one id"],
  ["never stops", "stops when told to", "does not return"],
  ["ignores the key", "a repeat", "must not count twice"],
  ["shows halves", "breaks off", "must not show"],
  ["ignores the signal", "has been stopped", "must fail once"],
])("a channel that %s fails the check with '%s'", async ([mistake, check, reason]) => {
  await expect(
    listChannel(mistake)
      .find(({ name }) => name.includes(check))
      .run(),
  ).rejects.toThrow(reason);
});
