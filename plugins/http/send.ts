import { type ChannelHandle, type Destination, fillText, fillUrl } from "@millrace/sdk";
import { signWebhook } from "@millrace/sdk/webhooks";
import { exchange } from "./exchange.ts";
import type { Sending } from "./options.ts";

export function open(options: Sending, handle: ChannelHandle): Destination {
  const { method, auth, timeout, sign, idempotencyHeader } = options;
  return {
    async send(delivery) {
      const { key, placeholders } = delivery;
      const url = fillUrl(options.url, placeholders);
      const headers = [
        { "content-type": delivery.contentType },
        idempotencyHeader ? { [idempotencyHeader]: key } : {},
        Object.fromEntries(Object.entries(options.headers).map(([name, text]) => [name, fillText(text, placeholders)])),
        options.secretHeaders,
        sign ? await signWebhook(sign, { id: key, now: Date.now() }, delivery.bytes()) : {},
      ];
      const { status } = await exchange({ url, method, headers, body: delivery, auth, timeout, keep: 0 }, handle);
      return { status };
    },
  };
}
