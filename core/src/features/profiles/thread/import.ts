/** The activity of a child of the service `Import`: one poll, or all of a listener's life. */
import type { Inbox } from "@millrace/sdk";
import { parseJson } from "@millrace/sdk/json";
import type { OwnActivity } from "../../../runner/thread/own-code.ts";
import type { ImportOrder } from "../protocol.ts";
import { callsOf } from "./calls.ts";
import { cursorJson, handOver } from "./hand-over.ts";
import { handleOf, loaded, optionsOf, specOf } from "./plan.ts";

/** Each sign of life is a write. */
const SIGN_EVERY = 1000;

const runImport: OwnActivity = async (input, job, offers) => {
  const { profile, version } = input as ImportOrder;
  const { receive } = await specOf(job, profile, version);
  const receiver = loaded(offers.channels.get(receive.channel)?.receiver, "channel", receive.channel);
  const options = await optionsOf(job, receiver, "receive", receive);
  const calls = callsOf(job);
  let accepted = 0;
  let signedAt = -Infinity;

  function alive(anyway = false): void {
    if (!anyway && performance.now() - signedAt < SIGN_EVERY) return;
    signedAt = performance.now();
    job.progress(`inputs accepted: ${accepted}`);
  }

  const inbox: Inbox = {
    ...handleOf(job, profile),
    alive: () => alive(),
    cursor: {
      async get<Value>() {
        const json = await calls.cursor(profile);
        return json === null ? undefined : (parseJson(json) as Value);
      },
      set: async (value) => calls.setCursor(profile, cursorJson(value)),
    },
    async accept(message) {
      const answer = await handOver(calls, profile, message, () => {
        job.signal.throwIfAborted();
        alive();
      });
      if (!answer.duplicate) accepted++;
      alive(true);
      return answer;
    },
  };

  if (receiver.poll) await receiver.poll(options, inbox);
  else {
    await receiver.listen(options, inbox);
    if (!job.signal.aborted) throw new Error(`the channel ${receive.channel} stopped listening`);
  }
  return { accepted };
};
export default runImport;
