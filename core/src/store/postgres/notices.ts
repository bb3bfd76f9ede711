import type { Notice } from "../records.ts";

export const CHANNEL = "millrace";
/** PostgreSQL refuses a payload of 8,000 bytes. Notices are ASCII, and none is a third of this. */
const LONGEST_PAYLOAD = 7500;

/** Each payload is `[origin, notices]`. */
export function packNotices(origin: string, notices: Notice[]): string[] {
  const payloads: string[] = [];
  for (const text of notices.map((notice) => JSON.stringify(notice))) {
    const last = payloads.at(-1);
    if (last !== undefined && last.length + text.length < LONGEST_PAYLOAD)
      payloads[payloads.length - 1] = `${last},${text}`;
    else payloads.push(text);
  }
  return payloads.map((list) => `[${JSON.stringify(origin)},[${list}]]`);
}

/** The notices in a payload, unless they are our own. */
export function unpackNotices(origin: string, payload: string): Notice[] {
  const [from, notices] = JSON.parse(payload) as [string, Notice[]];
  return from === origin ? [] : notices;
}
