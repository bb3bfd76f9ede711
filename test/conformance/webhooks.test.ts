import { checkWebhook, signWebhook, WebhookRefusal } from "@millrace/sdk/webhooks";
import { expect, test } from "vitest";
import { dataJson } from "../support/test-data.ts";

const vectors = dataJson("webhooks/signatures.json");
const timeOf = ({ headers }) => Number(headers["webhook-timestamp"] ?? 0) * 1000;

function check(vector, body) {
  const checking = checkWebhook(vector, new Headers(vector.headers), timeOf(vector));
  for (const byte of Buffer.from(body)) checking.update(Uint8Array.of(byte));
  checking.end();
}

test.for(vectors)("the signature of $source is accepted for its body and no other", (vector) => {
  expect(() => check(vector, vector.body)).not.toThrow();
  expect(() => check(vector, `${vector.body} `)).toThrow(WebhookRefusal);
});

test.for(vectors)("signing gives the headers of $source", async (vector) => {
  const message = { id: vector.headers["webhook-id"] ?? "any", now: timeOf(vector) };
  expect(await signWebhook(vector, message, [Buffer.from(vector.body)])).toMatchObject(vector.headers);
});
