/** The sealed form of the audit: lines of JSON, in which each run of entries is followed by its seal. */

import { createHash, createPrivateKey, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { z } from "zod";
import { iso } from "../../../../kernel/iso.ts";
import type { AuditRecord } from "../queries.ts";

/** What precedes the 32 bytes of an Ed25519 key in PKCS #8. */
const PKCS8 = Buffer.from("302e020100300506032b657004220420", "hex");

const Seal = z.strictObject({
  seal: z.int().min(1),
  day: z.string().regex(/^\d{4}-\d\d-\d\d$/),
  entries: z.int(),
  lastId: z.int(),
  /** Of the entries' lines, each with its line feed. */
  hash: z.string(),
  /** The hash of the line of the seal before. */
  previous: z.string().nullable(),
  key: z.string().regex(/^[\w-]{43}$/),
  signature: z.string(),
});
export type Seal = z.infer<typeof Seal>;

export interface SigningKey {
  secret: KeyObject;
  /** The public key, in base64url. */
  name: string;
}

export const dayOf = (instant: number): string => iso(instant).slice(0, 10);
export const textOf = (lines: string[]): string => lines.map((line) => `${line}\n`).join("");
export const hashOf = (lines: string[]): string => createHash("sha256").update(textOf(lines)).digest("hex");

/** The stored JSON goes in as it is, so that a line never depends on how a release parses or prints it. */
export function lineOf({ id, at, callerId, callerName, action, target, before, after, node }: AuditRecord): string {
  const [when, who, what, where] = [new Date(at), callerId, action, node].map((value) => JSON.stringify(value));
  return `{"id":"${id}","at":${when},"by":{"id":${who},"name":${callerName}},"action":${what},"target":${target},"before":${before},"after":${after},"node":${where}}`;
}

/** From 32 bytes in base64url. */
export function signingKey(seed: string): SigningKey {
  const key = Buffer.concat([PKCS8, Buffer.from(seed, "base64url")]);
  const secret = createPrivateKey({ key, format: "der", type: "pkcs8" });
  return { secret, name: createPublicKey(secret).export({ format: "jwk" }).x as string };
}

const signedPart = ({ seal, day, entries, lastId, hash, previous, key }: Omit<Seal, "signature">) => ({
  seal,
  day,
  entries,
  lastId,
  hash,
  previous,
  key,
});

export function sealLine(fields: Omit<Seal, "key" | "signature">, key: SigningKey): string {
  const part = signedPart({ ...fields, key: key.name });
  const signature = sign(null, Buffer.from(JSON.stringify(part)), key.secret).toString("base64url");
  return JSON.stringify({ ...part, signature });
}

export const isSealLine = (line: string): boolean => line.startsWith('{"seal":');

/** Nothing unless the line is, byte for byte, a seal that the key in it has signed. */
export function readSeal(line: string): Seal | undefined {
  try {
    const seal = Seal.parse(JSON.parse(line));
    const part = signedPart(seal);
    const signature = Buffer.from(seal.signature, "base64url");
    const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: seal.key } });
    const exact = line === JSON.stringify({ ...part, signature: signature.toString("base64url") });
    return exact && verify(null, Buffer.from(JSON.stringify(part)), key, signature) ? seal : undefined;
  } catch {
    return undefined;
  }
}
