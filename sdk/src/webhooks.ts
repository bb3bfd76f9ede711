/** Signatures of webhooks, checked and made over a stream of bytes. */
import { createHmac, type Hmac, timingSafeEqual } from "node:crypto";
import { PermanentError } from "./verdicts.ts";

export const WEBHOOK_SCHEMES = ["standard-webhooks", "github"] as const;

export interface WebhookKey {
  scheme: (typeof WEBHOOK_SCHEMES)[number];
  /** For `standard-webhooks`, base64 with or without `whsec_` before it. */
  secret: string;
}

/** The request is not from the holder of the secret. Its message may be shown to the caller. */
export class WebhookRefusal extends Error {
  override readonly name: string = "WebhookRefusal";
}

export interface WebhookCheck {
  /** The same in each redelivery. Believe it only once `end` has returned. */
  id: string | undefined;
  /** Takes the body's raw bytes, in chunks of any size. */
  update(chunk: Uint8Array): void;
  /** Throws a `WebhookRefusal` unless the body was signed with the secret. */
  end(): void;
}

const TOLERANCE_SECONDS = 300;

const STANDARD_SECRET = /^(?:whsec_)?([\w+/-]{2,}={0,2})$/;

/** Why nothing can be signed or checked with this key, if that is so. */
export function faultOfKey({ scheme, secret }: WebhookKey): string | undefined {
  if (scheme === "github") return secret === "" ? "a secret for github must not be empty" : undefined;
  if (STANDARD_SECRET.test(secret.trim())) return undefined;
  return "a secret for standard-webhooks must be base64, with or without whsec_ before it";
}

function hmacOf({ scheme, secret }: WebhookKey): Hmac {
  const fault = faultOfKey({ scheme, secret });
  if (fault) throw new PermanentError(fault);
  const key = scheme === "github" ? secret : Buffer.from(secret.trim().replace(STANDARD_SECRET, "$1"), "base64");
  return createHmac("sha256", key);
}

/** Headers arrive with a character for each byte. */
const standardHmac = (secret: string, id: string, timestamp: string): Hmac =>
  hmacOf({ scheme: "standard-webhooks", secret }).update(`${id}.${timestamp}.`, "latin1");

function checkOf(id: string | undefined, hmac: Hmac, header: string, offered: Buffer[]): WebhookCheck {
  return {
    id,
    update: (chunk) => void hmac.update(chunk),
    end() {
      const right = hmac.digest();
      if (offered.some((each) => each.length === right.length && timingSafeEqual(each, right))) return;
      throw new WebhookRefusal(`${header} does not fit the body. Sign its very bytes, with the receiver's secret.`);
    },
  };
}

/**
 * Begins the check of a request, and throws a `WebhookRefusal` if its headers already fail. `now` is in milliseconds.
 *
 * @example
 * const check = checkWebhook({ scheme: "github", secret }, request.headers, Date.now());
 * for await (const chunk of request.body) check.update(chunk);
 * check.end();
 */
export function checkWebhook(
  { scheme, secret }: WebhookKey,
  headers: { get(name: string): string | null | undefined },
  now: number,
): WebhookCheck {
  function needed(name: string, shape = /./, expected = ""): string {
    const value = headers.get(name);
    if (!value) throw new WebhookRefusal(`the header ${name} is missing, and the scheme ${scheme} needs it`);
    if (!shape.test(value)) throw new WebhookRefusal(`the header ${name} must be ${expected}`);
    return value;
  }

  if (scheme === "github") {
    const signature = needed("x-hub-signature-256", /^sha256=[\da-f]{64}$/i, "sha256= and 64 hexadecimal digits");
    const id = headers.get("x-github-delivery") || undefined;
    return checkOf(id, hmacOf({ scheme, secret }), "x-hub-signature-256", [Buffer.from(signature.slice(7), "hex")]);
  }

  const id = needed("webhook-id");
  const timestamp = needed("webhook-timestamp", /^\d{1,15}$/, "the seconds since 1970");
  const age = Math.floor(now / 1000) - Number(timestamp);
  if (Math.abs(age) > TOLERANCE_SECONDS) {
    const off = `${Math.abs(age)} s in the ${age > 0 ? "past" : "future"}`;
    throw new WebhookRefusal(`webhook-timestamp is ${off}, and ${TOLERANCE_SECONDS} s are allowed. Check both clocks.`);
  }
  // While a secret is being changed, there is a signature for each.
  const offered = needed("webhook-signature", /(?:^| )v1,/, "v1, and a signature in base64")
    .split(" ")
    .filter((each) => each.startsWith("v1,"))
    .map((each) => Buffer.from(each.slice(3), "base64"));
  return checkOf(id, standardHmac(secret, id, timestamp), "webhook-signature", offered);
}

/** The headers that sign a body. `id` stays the same in a repeat, and `now` is in milliseconds. */
export async function signWebhook(
  { scheme, secret }: WebhookKey,
  { id, now }: { id: string; now: number },
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<Record<string, string>> {
  const timestamp = String(Math.floor(now / 1000));
  const hmac = scheme === "github" ? hmacOf({ scheme, secret }) : standardHmac(secret, id, timestamp);
  for await (const chunk of body) hmac.update(chunk);
  return scheme === "github"
    ? { "x-github-delivery": id, "x-hub-signature-256": `sha256=${hmac.digest("hex")}` }
    : { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${hmac.digest("base64")}` };
}
