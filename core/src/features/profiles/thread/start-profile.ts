/** The activity of a rule's `task: {profile}`. It makes the jobs, and then waits for them with no thread. */
import { createReadStream } from "node:fs";
import { type Message, PermanentError } from "@millrace/sdk";
import { stringifyJson } from "@millrace/sdk/json";
import type { RunningJob } from "../../../runner/thread/job.ts";
import type { OwnActivity } from "../../../runner/thread/own-code.ts";
import type { LeftOver, StartOrder } from "../protocol.ts";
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

/** A job knows its file by name alone, so a name that two of the set's folders have is handed over anew. */
async function adopt(job: RunningJob, files: File[], leftOver: LeftOver[]): Promise<string[]> {
  const uses = new Map<string, number>();
  for (const { name } of files) uses.set(name, (uses.get(name) ?? 0) + 1);
  const known = leftOver.filter(({ name }) => uses.get(name) === 1);
  return known.length > 0 ? callsOf(job).adopt(known) : [];
}

const startProfile: OwnActivity = async (given, job) => {
  const { profile, input, files = [], leftOver = [] } = given as StartOrder;
  const adopted = new Set(await adopt(job, files, leftOver));
  const messages =
    files.length > 0 ? files.map((file): Message => ({ body: contentOf(file), name: file.name })) : [messageOf(input)];
  for (const [index, message] of messages.entries()) {
    if (adopted.has(message.name as string)) continue;
    const id = `job ${job.id} ${index}`;
    // The step spares a retry the reading of a file, which may be gone by then.
    await job.step(id, () => handOver(callsOf(job), profile, { ...message, id }, () => job.signal.throwIfAborted()));
  }
  job.waits = true;
  return { inputs: messages.length };
};
export default startProfile;
