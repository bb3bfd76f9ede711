import type { IncomingMessage } from "node:http";
import type { HttpBindings } from "@hono/node-server";
import { checkBreadth, checkNesting, JsonBreadthError, JsonLimitError, parseJson } from "@millrace/sdk/json";
import type { Context } from "hono";
import { quote, Refusal } from "../kernel/refusal.ts";
import type { RouteRequest } from "../routing/route.ts";
import type { GiveBack } from "./limits/allowance.ts";

export const MAX_BODY_BYTES = 10 * 2 ** 20;
/** A body of up to this size never waits for its turn. It is also all that a caller who is not known may send. */
export const SMALL_BODY_BYTES = 16 * 1024;

/** What a body that is passed on as it arrives counts for. */
const HELD_OF_A_STREAM = 2 * 2 ** 20;

/** Waits until so many bytes may be held. Answers with nothing if the sender has gone. */
type Turn = (bytes: number) => Promise<GiveBack | undefined>;

const SPLIT = "Split it, or pass a reference to the data.";
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The most bytes that a request's body can have. Throws a Refusal if its headers show that it will not be taken. */
function announcedBytes({ headers }: IncomingMessage, most: number, mend?: string): number {
  const encoding = headers["content-encoding"];
  if (encoding && encoding.toLowerCase() !== "identity")
    throw new Refusal(
      "unsupported",
      `the Content-Encoding ${quote(encoding)} is not taken. Send the body uncompressed.`,
    );
  const bytes = headers["transfer-encoding"] ? most : Number(headers["content-length"] ?? 0);
  if (bytes > most) throw tooLarge(most, mend);
  return bytes;
}

/** The request's JSON, or undefined if it has no body. */
export async function readJson(c: Context, most: number, turn: Turn): Promise<unknown> {
  const { incoming, outgoing } = c.env as HttpBindings;
  const announced = announcedBytes(incoming, most);
  if (incoming.headers.expect && incoming.httpVersion === "1.1") outgoing.writeContinue();
  return jsonOf(await readBytes(incoming, announced, turn));
}

/** `RouteRequest.readBody`. Once it has settled, no call of `take` is under way. */
export function streamBody(c: Context, turn: Turn): RouteRequest["readBody"] {
  const { incoming, outgoing } = c.env as HttpBindings;
  return ({ bytes: most, mend }, take) =>
    new Promise((resolve, reject) => {
      announcedBytes(incoming, most, mend);
      if (incoming.destroyed) throw cutOff();
      if (incoming.headers.expect && incoming.httpVersion === "1.1") outgoing.writeContinue();
      let length = 0;
      let share: ReturnType<Turn> | undefined;
      let taking: Promise<void> | undefined;
      const end = (error?: unknown): void => {
        incoming.off("data", onData);
        if (error) incoming.resume();
        void Promise.resolve(taking)
          .then(() => (error ? reject(error) : resolve()), reject)
          .then(async () => (await share)?.());
      };
      const takeInTurn = async (chunk: Buffer): Promise<void> => {
        share = turn(Math.min(most, HELD_OF_A_STREAM));
        if (!(await share)) throw cutOff();
        await take(chunk);
      };
      function onData(chunk: Buffer): void {
        length += chunk.length;
        if (length > most) taking = Promise.reject(tooLarge(most, mend));
        else taking = length > SMALL_BODY_BYTES && !share ? takeInTurn(chunk) : take(chunk);
        if (!taking) return;
        incoming.pause();
        taking.then(() => incoming.resume(), end);
      }
      incoming.on("data", onData);
      incoming.on("end", end);
      incoming.on("error", () => end(cutOff()));
    });
}

export function jsonOf(bytes: Uint8Array): unknown {
  let text = "";
  try {
    text = utf8.decode(bytes);
    checkNesting(text);
    checkBreadth(text);
    return text === "" ? undefined : parseJson(text);
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof JsonBreadthError) throw new Refusal("too-large", `the body's ${message}. ${SPLIT}`);
    if (!(error instanceof JsonLimitError))
      throw new Refusal("unreadable", `the body cannot be read as JSON in UTF-8: ${withLine(message, text)}`);
    throw new Refusal("unreadable", `the body cannot be read: ${message}. Send that value as a string.`);
  }
}

/** Node 20 gives only an offset, which is little help in a file. */
function withLine(message: string, text: string): string {
  return message.replace(/at position (\d+)$/, (position, offset) => {
    let line = 1;
    let start = 0;
    for (let at = text.indexOf("\n"); at >= 0 && at < Number(offset); at = text.indexOf("\n", start)) {
      line++;
      start = at + 1;
    }
    return `${position} (line ${line} column ${Number(offset) - start + 1})`;
  });
}

function tooLarge(most: number, mend = SPLIT): Refusal {
  const size = most >= 2 ** 20 ? `${most / 2 ** 20} MB` : `${most / 1024} KB`;
  return new Refusal("too-large", `the body is larger than ${size} (${most} bytes). ${mend}`);
}

const cutOff = (): Refusal => new Refusal("unreadable", "the connection ended before the body did");

/** Refuses as soon as it knows. The rest is read and dropped, since many clients send it all before they listen. */
function readBytes(incoming: IncomingMessage, most: number, turn: Turn): Promise<Uint8Array> {
  return new Promise((resolve, reject) => {
    if (incoming.destroyed) throw cutOff();
    let bytes: Buffer | undefined;
    let length = 0;
    let share: ReturnType<Turn> | undefined;
    const end = (error?: Refusal): void => {
      const whole = error ? undefined : (bytes?.subarray(0, length) ?? new Uint8Array());
      bytes = undefined;
      if (!whole) reject(error);
      else if (!share) resolve(whole);
      else {
        void share.then((giveBack) => {
          giveBack?.(whole.length);
          resolve(whole);
        });
      }
    };
    incoming.on("data", (chunk: Buffer) => {
      const before = length;
      length += chunk.length;
      if (length > most) return before <= most && end(tooLarge(most));
      bytes = bytes ? appended(bytes, before, chunk, most) : chunk;
      if (length <= SMALL_BODY_BYTES || share) return;
      incoming.pause();
      share = turn(most);
      void share.then((giveBack) => (giveBack ? incoming.resume() : end(cutOff())));
    });
    incoming.on("end", () => length <= most && end());
    incoming.on("error", () => end(cutOff()));
  });
}

/** Chunks are not kept as they come: one of a single byte costs hundreds, and a sender chooses their size. */
function appended(bytes: Buffer, used: number, chunk: Buffer, most: number): Buffer {
  const needed = used + chunk.length;
  const target = needed <= bytes.length ? bytes : Buffer.concat([bytes], Math.min(most, 2 * needed));
  chunk.copy(target, used);
  return target;
}
