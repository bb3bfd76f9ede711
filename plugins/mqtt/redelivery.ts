import { createHash } from "node:crypto";

/** More than a broker has under way at once. */
const REMEMBERED = 64;

/**
 * The packets that were accepted last, as their id and a digest. It is null for a broker that uses an id again at
 * once, since there a new message with the same bytes could pass for an old one, and be lost.
 */
export type Recent = [packetId: number, digest: string][] | null;

export interface Packet {
  topic: string;
  payload: Buffer | string;
  messageId?: number;
  dup: boolean;
}

export const digestOf = (topic: string, content: Buffer | string): string =>
  createHash("sha256").update(`${topic}\0`).update(content).digest("base64url").slice(0, 22);

/** MQTT has no message ids. A packet is one that we have if it is marked as a repeat, and has a recent one's id and bytes. */
export function recognise(
  recent: Recent,
  { topic, payload, messageId, dup }: Packet,
): { again: boolean; recent: Recent } {
  if (recent === null || messageId === undefined) return { again: false, recent };
  const digest = digestOf(topic, payload);
  const [, earlier] = recent.find(([id]) => id === messageId) ?? [];
  if (dup && earlier === digest) return { again: true, recent };
  return { again: false, recent: earlier ? null : [...recent.slice(1 - REMEMBERED), [messageId, digest]] };
}
