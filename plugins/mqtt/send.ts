import { buffer } from "node:stream/consumers";
import { type ChannelHandle, type Destination, fillText, PermanentError } from "@millrace/sdk";
import { KEY_PROPERTY, link, newClientId } from "./link.ts";
import type { Sending } from "./options.ts";

/** The protocol's own limit, less room for the topic. */
const LARGEST_MESSAGE = 2 ** 28 - 2 ** 17;

/** A value stays within its level, and cannot name the broker's own topics. */
const withinLevel = (value: string): string => value.replace(/^\$|[/+#\p{Cc}]/gu, encodeURIComponent);

export async function open(options: Sending, handle: ChannelHandle): Promise<Destination> {
  const { client, connected, awaitAnswer, close } = await link(options, { clientId: newClientId() }, handle);
  const largest = Math.min(
    (await connected).properties?.maximumPacketSize ?? Number.POSITIVE_INFINITY,
    LARGEST_MESSAGE,
  );
  return {
    async send(delivery) {
      const topic = fillText(options.topic, delivery.placeholders, withinLevel);
      if (delivery.size > largest) {
        throw new PermanentError(`the message has ${delivery.size} bytes, and the MQTT broker takes ${largest}`);
      }
      const payload = await buffer(delivery.bytes());
      const properties = { contentType: delivery.contentType, userProperties: { [KEY_PROPERTY]: delivery.key } };
      await awaitAnswer(client.publishAsync(topic, payload, { qos: 1, retain: options.retain, properties }));
      return { topic };
    },
    close,
  };
}
