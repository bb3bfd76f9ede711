import type { Rotated, SecretView } from "@millrace/sdk/api";
import type { SecretRecord } from "../../store/secrets.ts";
import { coalesce } from "../coalesce.ts";
import { checkDefinitionName, DEFINITION_NAME } from "../definitions/kind.ts";
import { iso } from "../iso.ts";
import type { Parts } from "../parts.ts";
import { parseOrRefuse, quote, Refusal } from "../refusal.ts";
import { noSuchName } from "../usual-refusals.ts";
import { NewSecret } from "./field.ts";
import { type KeySource, Keys } from "./keys.ts";

const RESEAL_AT_ONCE = 200;

const placeOf = (name: string): string => `secret ${name}`;

function viewOf({ name, createdAt, updatedAt }: SecretRecord): SecretView {
  return { name, createdAt: iso(createdAt), updatedAt: iso(updatedAt) };
}

/** The named secrets, and encryption for whatever else holds one. No value is cached, so a change counts at once. */
export class Secrets {
  readonly keys: Keys;
  readonly #store: Parts["store"];
  #rotating = false;

  private constructor(store: Parts["store"], keys: Keys) {
    this.#store = store;
    this.keys = keys;
  }

  /** Throws unless the node has the key that the database needs. */
  static async unlock({ store, events, log }: Omit<Parts, "secrets">, source: KeySource): Promise<Secrets> {
    const keys = new Keys(store, source);
    await keys.unlock();
    const refresh = coalesce(log, "read the rotated keys", async () => void (keys.id && (await keys.refresh())));
    events.on("changed", ({ what }) => what === "keyring" && void refresh());
    events.on("connection", ({ up }) => up && void refresh());
    return new Secrets(store, keys);
  }

  /** The value, for the node's own use. It must reach no log and no answer. */
  async read(name: string): Promise<string> {
    return this.open<string>((await this.#get(name)).sealed, placeOf(name));
  }

  async view(name: string): Promise<SecretView> {
    return (await this.find(name)) ?? this.#refuse(name);
  }

  async find(name: string): Promise<SecretView | undefined> {
    const record = DEFINITION_NAME.test(name) ? await this.#store.getSecret(name) : undefined;
    return record && viewOf(record);
  }

  async list(limit: number, after?: string): Promise<SecretView[]> {
    return (await this.#store.listSecrets(limit, after)).map(viewOf);
  }

  async save(name: string, given: unknown): Promise<SecretView> {
    checkDefinitionName(name);
    const { value } = parseOrRefuse(NewSecret, given);
    const keyring = await this.keys.refresh();
    return viewOf(await this.#store.saveSecret(name, keyring.seal(value, placeOf(name))));
  }

  async delete(name: string): Promise<SecretView> {
    const deleted = DEFINITION_NAME.test(name) && (await this.#store.deleteSecret(name));
    return deleted ? viewOf(deleted) : this.#refuse(name);
  }

  /** For admins only, since it may name another secret. */
  async #refuse(name: string): Promise<never> {
    const known = (await this.list(1000)).map((secret) => secret.name);
    throw noSuchName("secret", name, known);
  }

  /** Reads what `keys.keyring.seal` made, on this node or another. */
  async open<Value>(sealed: string, place: string): Promise<Value> {
    const value =
      this.keys.keyring.open<Value>(sealed, place) ?? (await this.keys.refresh()).open<Value>(sealed, place);
    if (value !== undefined) return value;
    throw new Error(`the ${place} cannot be decrypted: it is damaged, or was copied from elsewhere. Store it again.`);
  }

  async rotate(): Promise<Rotated> {
    if (this.#rotating) throw new Refusal("conflict", "the key is being rotated just now. Wait for that to end.");
    this.#rotating = true;
    try {
      return { newOutsideKey: await this.keys.rotate(), secrets: await this.#resealAll() };
    } finally {
      this.#rotating = false;
    }
  }

  async #resealAll(): Promise<number> {
    const { keyring } = this.keys;
    let count = 0;
    for (let page = await this.#store.listSecrets(RESEAL_AT_ONCE); page.length > 0; ) {
      const writes = page.flatMap(({ name, sealed }) => {
        const value = keyring.open(sealed, placeOf(name));
        return value === undefined ? [] : [this.#store.resealSecret(name, sealed, keyring.seal(value, placeOf(name)))];
      });
      count += (await Promise.all(writes)).length;
      page = await this.#store.listSecrets(RESEAL_AT_ONCE, page.at(-1)?.name);
    }
    return count;
  }

  async #get(name: string): Promise<SecretRecord> {
    const record = DEFINITION_NAME.test(name) && (await this.#store.getSecret(name));
    if (!record) throw noSuchSecret(name);
    return record;
  }
}

export function noSuchSecret(name: string): Refusal {
  return new Refusal(
    "not-found",
    `there is no secret ${quote(name)}. An admin stores one with \`millrace secrets set\`.`,
  );
}
