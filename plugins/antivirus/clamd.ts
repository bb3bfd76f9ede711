/** clamd's INSTREAM: pieces with their lengths, one of length zero, and a line for an answer. */
import { connect, type Socket } from "node:net";
import { setImmediate } from "node:timers/promises";
import type { Config } from "./options.ts";

export type Finding =
  | { kind: "clean" }
  | { kind: "infected"; signature: string }
  | { kind: "past-limit"; limit: string }
  | { kind: "unavailable"; because: string };

const PIECE = 65_536;
const LONGEST_ANSWER = 4096;

function findingOf(answer: string, sentAll: boolean): Finding {
  if (answer === "stream: OK" && sentAll) return { kind: "clean" };
  if (answer.startsWith("INSTREAM size limit exceeded"))
    return { kind: "past-limit", limit: "clamd's StreamMaxLength" };
  const [, signature] = /^stream: (.+) FOUND$/.exec(answer) ?? [];
  if (!signature) return { kind: "unavailable", because: `it answered ${JSON.stringify(answer.slice(0, 200))}` };
  const [, limit] = /^Heuristics\.Limits\.Exceeded\.(\w+)/.exec(signature) ?? [];
  return limit ? { kind: "past-limit", limit: `clamd's ${limit}` } : { kind: "infected", signature };
}

function open(clamd: string): Socket {
  if (clamd.startsWith("/")) return connect({ path: clamd });
  const colon = clamd.lastIndexOf(":");
  return connect({
    host: clamd.slice(0, colon).replace(/^\[|\]$/g, ""),
    port: Number(clamd.slice(colon + 1)),
  }).setNoDelay(true);
}

function framed(piece: Uint8Array): Buffer {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(piece.length);
  return Buffer.concat([length, piece]);
}

/** It throws only what reading the bytes throws, and the reason of an abort. */
export async function askClamd(
  bytes: AsyncIterable<Uint8Array>,
  config: Config,
  signal: AbortSignal,
): Promise<Finding> {
  const { clamd, maxSizeMb, timeout } = config;
  signal.throwIfAborted();
  const socket = open(clamd);
  const abort = (): void => void socket.destroy();
  let sentAll = false;
  let found: Finding | undefined;
  let wake = (): void => {};
  const settle = (finding: Finding): void => {
    found ??= finding;
    wake();
  };
  const lost = (because: string): void => settle({ kind: "unavailable", because });

  let answer = "";
  socket
    .setEncoding("utf8")
    .setTimeout(timeout, () => lost(`it was silent for ${timeout} ms`))
    .on("error", ({ message }) => lost(message))
    .on("close", () => lost("it closed the connection"))
    .on("data", (text: string) => {
      answer += text;
      if (answer.includes("\0") || answer.length > LONGEST_ANSWER)
        settle(findingOf(answer.split("\0")[0] as string, sentAll));
    });
  signal.addEventListener("abort", abort);

  const until = (begin?: (done: () => void) => void): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
      if (found) resolve();
      else begin?.(resolve);
    });
  async function send(data: Uint8Array): Promise<void> {
    await until((done) => socket.write(data, () => done()));
    // At its limit clamd answers and hangs up. A write that fails before the answer is read would lose that.
    await setImmediate();
  }

  try {
    await send(Buffer.from("zINSTREAM\0"));
    let size = 0;
    for await (const chunk of bytes) {
      size += chunk.length;
      if (size > maxSizeMb * 2 ** 20) settle({ kind: "past-limit", limit: `the plugin's maxSizeMb of ${maxSizeMb}` });
      for (let at = 0; at < chunk.length && !found; at += PIECE) await send(framed(chunk.subarray(at, at + PIECE)));
      if (found) break;
    }
    sentAll = true;
    await send(framed(new Uint8Array()));
    await until();
    signal.throwIfAborted();
    return found as Finding;
  } finally {
    signal.removeEventListener("abort", abort);
    socket.destroy();
  }
}
