import { createHash, randomBytes } from "node:crypto";

export const newSecret = (): string => randomBytes(32).toString("base64url");

/** A secret is 256 random bits, so a quick hash is enough to make a copy of the database useless. */
export const hashOf = (secret: string): string => createHash("sha256").update(secret).digest("base64url");
