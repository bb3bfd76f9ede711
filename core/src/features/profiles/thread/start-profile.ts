/** The activity of a rule's `task: {profile}`. It makes the jobs, and then waits for them with no thread. */
import { createReadStream } from "node:fs";
import { type Message, PermanentError } from "@millrace/sdk";
import { stringifyJson } from "@millrace/sdk/json";
import type { OwnActivity } from "../../../runner/thread/own-code.ts";
import type { StartOrder } from "../protocol.ts";
import { callsOf } from "./calls.ts";
import { handOver } from "./hand-over.ts";

type File = NonNullable<StartOrder["files"]>[number];

async function* contentOf({ path, name, size }: File): AsyncGenerator<Uint8Array> {
  let read = 0;
  for await (const chunk of createReadStream(path)) {
    read += chunk.length;
    yield chunk;
  }
  if (read !== size) throw new PermanentError(`${name} had ${size} bytes when the rule found it, and now has ${read}.`);
}

function messageOf(input: unknown = ""): Message {
  if (typeof input === "string") return { body: Buffer.from(input), charset: "utf-8" };
  return { body: Buffer.from(stringifyJson(input)), contentType: "application/json" };
}

const startProfile: OwnActivity = async (given, job) => {
  const { profile, input, files } = given as StartOrder;
  const messages = files?.map((file): Message => ({ body: contentOf(file), name: file.name })) ?? [messageOf(input)];
  for (const [index, message] of messages.entries()) {
    const id = `job ${job.id} ${index}`;
    // The step spares a retry the reading of a file, which may be gone by then.
    await job.step(id, () => handOver(callsOf(job), profile, { ...message, id }, () => job.signal.throwIfAborted()));
  }
  job.waits = true;
  return { inputs: messages.length };
};
export default startProfile;
