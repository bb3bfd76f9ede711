import { randomBytes } from "node:crypto";
import { connect, isIP } from "node:net";
import { connect as connectSecurely } from "node:tls";
import { type ChannelHandle, PermanentError } from "@millrace/sdk";
import { type IClientOptions, type IConnackPacket, MqttClient } from "mqtt";
import type { Broker } from "./options.ts";

/** The user property that carries a delivery's key. */
export const KEY_PROPERTY = "idempotency-key";
/** Reason codes of both versions: the protocol, the client's id, the account, its rights, the topic, the size. */
const HOPELESS = [1, 2, 4, 5, 132, 133, 134, 135, 143, 144, 149, 153, 154];

/** Of 23 letters and digits, which every broker takes. */
export const newClientId = (): string => `millrace${randomBytes(8).toString("hex").slice(1)}`;

/** One connection, which is never made again: what was not acknowledged on it comes again on the next. */
export interface Link {
  client: MqttClient;
  connected: Promise<IConnackPacket>;
  /** Resolves, with the reason, once the connection has ended. */
  ended: Promise<unknown>;
  /** Fails if the connection ends first, or the broker takes too long. */
  awaitAnswer<Value>(answer: Promise<Value>, within?: number): Promise<Value>;
  cut(because: unknown): void;
  close(): Promise<void>;
}

export async function link(broker: Broker, session: IClientOptions, { address, signal }: ChannelHandle): Promise<Link> {
  const url = new URL(broker.url);
  const name = url.hostname.replace(/^\[|\]$/g, "");
  const secure = url.protocol === "mqtts:";
  const port = Number(url.port) || (secure ? 8883 : 1883);
  const host = await address(name, port);
  signal.throwIfAborted();
  const servername = isIP(name) ? undefined : name;
  const socket = secure ? connectSecurely({ host, port, servername, ca: broker.ca }) : connect({ host, port });
  const client = new MqttClient(() => socket.setNoDelay(true), {
    ...session,
    protocolVersion: broker.protocol === "5" ? 5 : 4,
    username: broker.user,
    password: broker.password,
    connectTimeout: broker.timeout,
    reconnectPeriod: 0,
    resubscribe: false,
    timerVariant: "native",
  });

  function explained(error: unknown): Error {
    const { message, code } = error as Error & { code?: number };
    const Failure = HOPELESS.includes(code ?? 0) ? PermanentError : Error;
    return new Failure(`the MQTT broker ${url.host}: ${message}`, { cause: error });
  }

  const waiting = new Set<(because: unknown) => void>();
  let reason: unknown;
  function cut(because: unknown): void {
    reason ??= because;
    signal.removeEventListener("abort", onAbort);
    socket.destroy();
    client.end(true);
    for (const tell of waiting) tell(reason);
    waiting.clear();
  }
  const onAbort = (): void => cut(signal.reason);
  signal.addEventListener("abort", onAbort);
  socket.on("error", (error) => cut(explained(error)));
  client.on("error", (error) => cut(explained(error)));
  client.on("disconnect", ({ reasonCode: code }) =>
    cut(explained({ code, message: `it disconnected, with the reason ${code}` })),
  );
  client.on("close", () => cut(explained({ message: "the connection was closed" })));

  function awaitAnswer<Value>(answer: Promise<Value>, within = broker.timeout): Promise<Value> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => cut(explained({ message: `no answer within ${within} ms` })), within);
      function fail(because: unknown): void {
        clearTimeout(timer);
        waiting.delete(fail);
        reject(because);
      }
      if (reason) fail(reason);
      else waiting.add(fail);
      answer.then(resolve, (error) => reject(reason ?? explained(error))).finally(() => fail(undefined));
    });
  }

  return {
    client,
    connected: awaitAnswer(new Promise((resolve) => client.once("connect", resolve))),
    ended: new Promise((resolve) => waiting.add(resolve)),
    awaitAnswer,
    cut,
    async close() {
      if (!reason) await awaitAnswer(client.endAsync()).catch(() => {});
      cut(new Error("closed"));
    },
  };
}
