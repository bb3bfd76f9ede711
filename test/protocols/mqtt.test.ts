import { randomBytes } from "node:crypto";
import { PermanentError } from "@millrace/sdk";
import { channelConformance, sendWith, TestInbox } from "@millrace/sdk/testing";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import plugin from "../../plugins/mqtt/index.ts";
import { eventually } from "../support/client.ts";
import { startMosquitto } from "./servers/mosquitto.ts";
import { tripwire } from "./tripwire.ts";

const { mqtt } = plugin.channels;
const broker = await startMosquitto({ guarded: true });
afterAll(broker.remove);

const large = randomBytes(500_000).toString("hex");
const texts = (inbox) => inbox.messages.map(({ body }) => (String(body) === large ? "large" : String(body)));

/** Resolves once it listens. `ended` gives what it threw. */
async function listen(inbox, options) {
  const stopping = new AbortController();
  const before = inbox.signsOfLife;
  const ended = inbox.run(mqtt, options, stopping.signal).catch((error) => error);
  const stop = () => stopping.abort() ?? ended;
  onTestFinished(stop);
  await eventually(() => expect(inbox.signsOfLife).toBeGreaterThan(before));
  return { ended, stop };
}

describe.for(["5", "3.1.1"])("MQTT %s", (protocol) => {
  const checks = channelConformance(mqtt, {
    source() {
      const options = { ...broker.newTopic(), protocol };
      return { options, offer: (text) => broker.publish(options.topic, text) };
    },
    async destination() {
      const { url, topic } = broker.newTopic();
      const packets = await broker.subscribe(`${topic}/+`);
      // Version 3.1.1 has no room for a key, so there a subscriber goes by the topic.
      const keyOf = (packet) => (protocol === "5" ? packet.properties.userProperties["idempotency-key"] : packet.topic);
      const received = () => [...new Map(packets.map((packet) => [keyOf(packet), String(packet.payload)])).values()];
      return { options: { url, topic: `${topic}/{jobId}`, protocol }, received };
    },
  });
  for (const { name, run } of checks) test(name, run);
});

test("a message that the broker's death cuts off is not accepted, and comes whole later", async () => {
  const wire = await tripwire(broker, 500_000);
  const options = { ...broker.newTopic(), url: `mqtt://127.0.0.1:${wire.port}` };
  const inbox = new TestInbox();
  await (await listen(inbox, options)).stop();
  await broker.publish(options.topic, large);
  await expect(inbox.run(mqtt, options)).rejects.toThrow("the MQTT broker");
  await wire.tripped;
  expect(texts(inbox)).toEqual([]);

  await broker.start();
  await listen(inbox, options);
  await eventually(() => expect(texts(inbox)).toEqual(["large"]));
});

test("a message that the broker has not acknowledged at its death is a failure that is retried", async () => {
  const wire = await tripwire(broker, 500_000);
  const options = { ...broker.newTopic(), url: `mqtt://127.0.0.1:${wire.port}` };
  await expect(sendWith(mqtt, large, options)).rejects.toMatchObject({ name: "Error" });
  await wire.tripped;
  await broker.start();
  const packets = await broker.subscribe(options.topic);
  await sendWith(mqtt, large, options);
  await eventually(() =>
    expect(packets.map(({ payload, qos }) => [String(payload) === large, qos])).toEqual([[true, 1]]),
  );
});

test("a backlog comes in order, and a topic that is no longer listed brings nothing", async () => {
  const [one, other] = [broker.newTopic(), broker.newTopic()];
  const inbox = new TestInbox();
  await (await listen(inbox, { ...one, topic: [one.topic, other.topic] })).stop();
  const backlog = Array.from({ length: 25 }, (_, at) => String(at));
  for (const text of backlog) await broker.publish(one.topic, text);
  await listen(inbox, one);
  await broker.publish(other.topic, "dropped");
  await broker.publish(one.topic, "last");
  await eventually(() => expect(texts(inbox)).toEqual([...backlog, "last"]));
});

test("a retained message is taken only on request, and then once; so is a delivery that was repeated", async () => {
  const options = broker.newTopic();
  await sendWith(mqtt, "state", { ...options, retain: true, protocol: "3.1.1" });
  const [plain, asking] = [new TestInbox(), new TestInbox()];
  await listen(plain, options);
  await (await listen(asking, { ...options, retained: true })).stop();
  await listen(asking, { ...options, retained: true });
  for (const key of ["a", "a", "b"])
    await sendWith(mqtt, key, options, { key, contentType: "text/csv; charset=latin1" });
  await eventually(() =>
    expect([texts(plain), texts(asking)]).toEqual([
      ["a", "b"],
      ["state", "a", "b"],
    ]),
  );
  expect(plain.messages[0]).toMatchObject({ charset: "latin1", name: options.topic.replace("/", "_") });
});

test("a value stays within its level of the topic, and a refusal breaks the job", async () => {
  const { url } = broker.newTopic();
  const placeholders = { name: "a/#/+" };
  expect(await sendWith(mqtt, "1", { url, topic: "open/{name}" }, { placeholders })).toEqual({
    topic: "open/a%2F%23%2F%2B",
  });
  await expect(sendWith(mqtt, "1", { url, topic: "closed/a" })).rejects.toThrow(PermanentError);
});

test("TLS checks the authority and the name", async () => {
  const options = { ...broker.secure, topic: "open/secure" };
  await expect(sendWith(mqtt, "1", options)).resolves.toEqual({ topic: "open/secure" });
  await expect(sendWith(mqtt, "1", { ...options, ca: undefined })).rejects.toThrow("certificate");
  const url = options.url.replace("localhost", "127.0.0.1");
  await expect(sendWith(mqtt, "1", { ...options, url })).rejects.toThrow("altnames");
});
