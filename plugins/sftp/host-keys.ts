import { createHash } from "node:crypto";
import type { ServerHostKeyAlgorithm } from "ssh2";

export const fingerprintOf = (key: Buffer): string =>
  `SHA256:${createHash("sha256").update(key).digest("base64").replace(/=$/, "")}`;

/** A key begins with the name of its type. */
export const typeOf = (key: Buffer): string => key.toString("latin1", 4, 4 + Math.min(key.readUInt32BE(), 40));

/** A server has a key of each type and shows only one, so it is asked for the types that are known. */
export function trustedKeys(given: string | string[]): {
  fingerprints: string[];
  algorithms?: ServerHostKeyAlgorithm[];
} {
  const lines = [given].flat().flatMap((text) => text.split("\n").filter((line) => /^\s*[^\s#]/.test(line)));
  const known = lines.map((line) => {
    const [, type, key] = /((?:ssh|ecdsa)-\S+) (AAAA\S+)/.exec(line) ?? [];
    return { type, fingerprint: key ? fingerprintOf(Buffer.from(key, "base64")) : line.trim().replace(/=$/, "") };
  });
  const algorithms = known.flatMap(({ type }) => (type === "ssh-rsa" ? ["rsa-sha2-512", "rsa-sha2-256", type] : type));
  return {
    fingerprints: known.map(({ fingerprint }) => fingerprint),
    algorithms: algorithms.includes(undefined) ? undefined : ([...new Set(algorithms)] as ServerHostKeyAlgorithm[]),
  };
}
