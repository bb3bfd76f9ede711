/** The key that is kept outside the database, as text. */
import { createHmac, randomBytes, scrypt } from "node:crypto";

export const KEY_VARIABLE = "MILLRACE_SECRET_KEY";
export const PREVIOUS_KEY_VARIABLE = "MILLRACE_SECRET_KEY_PREVIOUS";

const SHORTEST = 32;
const MADE_HERE = /^millrace-key-[\w-]{43}$/;
const SCRYPT = { N: 2 ** 15, r: 8, p: 1, maxmem: 2 ** 26 };

export const makeKey = (): string => `millrace-key-${randomBytes(32).toString("base64url")}`;

export interface KeysInVariables {
  current?: string;
  previous?: string;
}

export function keysInVariables(env: NodeJS.ProcessEnv): KeysInVariables {
  const [current, previous] = [KEY_VARIABLE, PREVIOUS_KEY_VARIABLE].map((name) => {
    // A key is the same whether it comes from here, a file or a prompt, and the last two end in a line break.
    const key = env[name]?.trim() || undefined;
    if (key === undefined || key.length >= SHORTEST) return key;
    throw new Error(
      `${name} must have ${SHORTEST} characters or more, not ${key.length}. \`openssl rand -base64 32\` makes a good key.`,
    );
  });
  if (previous && !current)
    throw new Error(`${PREVIOUS_KEY_VARIABLE} is set, so ${KEY_VARIABLE} must hold the new key`);
  return { current, previous };
}

/** The key that wraps a database's keyring. A person's key is stretched against guessing; 256 random bits need not be. */
export async function wrappingKey(key: string, salt: string): Promise<Buffer> {
  if (MADE_HERE.test(key)) return createHmac("sha256", salt).update(key).digest();
  return new Promise((resolve, reject) =>
    scrypt(key, salt, 32, SCRYPT, (error, derived) => (error ? reject(error) : resolve(derived))),
  );
}
