import { PermanentError, RetryLater } from "@millrace/sdk";
import type { Answer } from "./call.ts";

/** Timeout, too early, and too many requests. */
const WORTH_A_RETRY = [408, 425, 429];

/** The milliseconds that a `Retry-After` asks for. A date counts from the server's own clock, if it tells that. */
export function retryAfter(headers: Headers, now: number): number | undefined {
  const given = headers.get("retry-after") ?? "";
  if (/^\d+(?:\.\d+)?$/.test(given)) return Number(given) * 1000;
  const until = given.endsWith("GMT") ? Date.parse(given) : Number.NaN;
  return Number.isNaN(until) ? undefined : Math.max(0, until - (Date.parse(headers.get("date") ?? "") || now));
}

/** The error for an answer that is no success. `credentials` are what the server may have echoed. */
export function failureOf(request: string, { status, headers, body }: Answer, credentials: string[]): Error {
  const text = credentials.reduce((rest, each) => rest.replaceAll(each, "[secret]"), body.toString());
  const excerpt = text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, 500);
  const location = headers.get("location")?.replace(/\?.*/, "");
  if (status < 400 && location) {
    return new PermanentError(`${request} answered ${status}, a redirect to ${location}. Give the final URL.`);
  }
  const message = `${request} answered ${status}${excerpt && `: ${excerpt}`}`;
  const wait = retryAfter(headers, Date.now());
  if (wait !== undefined) return new RetryLater(message, wait);
  return status >= 500 || WORTH_A_RETRY.includes(status) ? new Error(message) : new PermanentError(message);
}
