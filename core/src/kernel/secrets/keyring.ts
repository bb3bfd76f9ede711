import { createHmac, randomBytes } from "node:crypto";
import { SEALED } from "../../store/records.ts";
import { decrypt, encrypt } from "./cipher.ts";

interface Keys {
  /** The last one encrypts. The others stay for what they have encrypted. */
  data: string[];
  /** Never replaced, since digests are compared with those made earlier. */
  digest: string;
}

const newKey = (): string => randomBytes(32).toString("base64url");
const bytesOf = (key: string): Buffer => Buffer.from(key, "base64url");

/** A database's own keys. It holds them only wrapped by the outside key. */
export class Keyring {
  readonly #keys: Keys;

  constructor(keys: Keys = { data: [newKey()], digest: newKey() }) {
    this.#keys = keys;
  }

  static unwrap(wrapped: string, wrappingKey: Buffer): Keyring | undefined {
    const keys = decrypt<Keys>(wrappingKey, wrapped, "keyring");
    return keys && new Keyring(keys);
  }

  wrap(wrappingKey: Buffer): string {
    return encrypt(wrappingKey, this.#keys, "keyring");
  }

  withNewDataKey(): Keyring {
    return new Keyring({ ...this.#keys, data: [...this.#keys.data, newKey()] });
  }

  seal(value: unknown, place: string): string {
    const { data } = this.#keys;
    return `${SEALED}${data.length - 1}:${encrypt(bytesOf(data.at(-1) as string), value, place)}`;
  }

  open<Value>(sealed: string, place: string): Value | undefined {
    const [number, text = ""] = sealed.slice(SEALED.length).split(":");
    const key = this.#keys.data[Number(number)];
    return key === undefined ? undefined : decrypt<Value>(bytesOf(key), text, place);
  }

  /** Stands for a text that holds a secret. Unlike a plain hash, it lets nobody try guesses. */
  digest(text: string): string {
    return createHmac("sha256", bytesOf(this.#keys.digest)).update(JSON.stringify(text)).digest("base64url");
  }
}
