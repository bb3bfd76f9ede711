import { z } from "zod";
import { type Notice, STAGES } from "../records.ts";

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

type Sent = Exclude<Notice, { type: "connection" | "disk" }>;

const text = z.string();
const FIELDS: { [Type in Sent["type"]]: z.ZodType<Omit<Extract<Sent, { type: Type }>, "type">> } = {
  jobs: z.looseObject({
    queue: text,
    activity: text,
    context: text,
    place: text,
    stage: z.enum([...STAGES, "running", "removed"]),
    count: z.int().min(0),
    oldest: z.int().optional(),
    taken: z.int().min(0).optional(),
    ids: z.array(z.int()),
  }),
  due: z.looseObject({ at: z.number() }),
  "stop-requested": z.looseObject({}),
  definition: z.looseObject({ kind: text, name: text }),
  catalogue: z.looseObject({}),
  secret: z.looseObject({ name: text }),
  nodes: z.looseObject({}),
  changed: z.looseObject({ what: text }),
  drain: z.looseObject({ node: text }),
};
const Payload = z.tuple([text, z.array(z.looseObject({ type: text }))]);

/**
 * The notices in a payload, unless they are our own. Any role that can connect may notify, and a notice becomes an event
 * of the kernel, so only the kinds that nodes send each other are let through.
 */
export function unpackNotices(origin: string, payload: string): Notice[] {
  if (payload.startsWith(`[${JSON.stringify(origin)},`)) return [];
  const { data } = Payload.safeParse(JSON.parse(payload));
  if (!data) throw new SyntaxError("it is not a list of notices, so no node sent it");
  return data[1].filter(
    (notice) => Object.hasOwn(FIELDS, notice.type) && FIELDS[notice.type as Sent["type"]].safeParse(notice).success,
  ) as Notice[];
}
