import { createHash, randomBytes } from "node:crypto";
import type { KeyringRecord } from "../../store/secrets.ts";
import type { Store } from "../../store/store.ts";
import { isAlive, readNode } from "../cluster/nodes.ts";
import { Refusal } from "../refusal.ts";
import type { KeyFile } from "./key-file.ts";
import { Keyring } from "./keyring.ts";
import { KEY_VARIABLE, type KeysInVariables, makeKey, PREVIOUS_KEY_VARIABLE, wrappingKey } from "./outside-key.ts";

export interface KeySource extends KeysInVariables {
  /** Only for an embedded node. A key in the variable takes its place. */
  file?: KeyFile;
}

const IF_LOST = "If the key is lost, `millrace secrets forget` gives up the secrets and keeps all else.";

/** This node's hold on the database's keyring. */
export class Keys {
  /** Tells other nodes which key this one has in its variable. */
  id: string | undefined;
  readonly #store: Store;
  readonly #variables: KeysInVariables;
  readonly #file: KeyFile | undefined;
  readonly #embedded: boolean;
  readonly #derived = new Map<string, Promise<Buffer>>();
  #held: { keyring: Keyring; record: KeyringRecord; key: string } | undefined;

  constructor(store: Store, { file, ...variables }: KeySource) {
    this.#store = store;
    this.#variables = variables;
    this.#file = variables.current ? undefined : file;
    this.#embedded = file !== undefined;
  }

  get keyring(): Keyring {
    if (this.#held) return this.#held.keyring;
    throw new Refusal(
      "conflict",
      `this node has no key for secrets. Start every node of the cluster with the same ${KEY_VARIABLE}, of 32 characters or more.`,
    );
  }

  /** Throws if the node must not start. The first node that has a key makes the keyring. */
  async unlock(): Promise<void> {
    const { current } = this.#variables;
    for (;;) {
      const record = await this.#store.getKeyring();
      if (record && (await this.#adopt(record))) {
        this.#settleFile();
        this.id = current && idOf(await this.#derive(current, record.salt));
        return;
      }
      // In a cluster another node may be about to use the keyring; alone, one that was never used can be replaced.
      if (record?.used || (record && current && !this.#embedded)) throw new Error(this.#wrongKey());
      const key = current ?? this.#keyFromFile();
      if (key === undefined) return;
      await this.#save(new Keyring(), key, record?.version ?? 0, randomBytes(16).toString("base64url"));
    }
  }

  /** Catches up with a rotation that another node has made. */
  async refresh(): Promise<Keyring> {
    const record = this.#held && (await this.#store.getKeyring());
    if (record && record.version > (this.#held?.record.version ?? 0) && !(await this.#adopt(record)))
      throw new Refusal("conflict", `the key for secrets was rotated. Restart this node with the new ${KEY_VARIABLE}.`);
    return this.keyring;
  }

  /** Adds a data key, and wraps all with a new key file or the variable's key. True if that is another than before. */
  async rotate(): Promise<boolean> {
    const keyring = await this.refresh();
    const { record, key: before } = this.#held as { record: KeyringRecord; key: string };
    this.#settleFile();
    const key = this.#variables.current ?? makeKey();
    if (this.#file) this.#file.stage(key);
    else if (key !== before) await this.#checkOtherNodes();
    const saved = await this.#save(keyring.withNewDataKey(), key, record.version, record.salt);
    await this.refresh();
    this.#settleFile();
    if (!saved)
      throw new Refusal("conflict", "another node rotated the key at the same moment. Nothing more is needed.");
    return key !== before;
  }

  async #adopt(record: KeyringRecord): Promise<boolean> {
    const { current, previous } = this.#variables;
    for (const key of this.#file ? [this.#file.current, this.#file.staged] : [current, previous]) {
      const keyring = key && Keyring.unwrap(record.wrapped, await this.#derive(key, record.salt));
      if (!keyring) continue;
      if (record.version > (this.#held?.record.version ?? 0)) this.#held = { keyring, record, key };
      return true;
    }
    return false;
  }

  async #save(keyring: Keyring, key: string, basedOn: number, salt: string): Promise<boolean> {
    return this.#store.saveKeyring({
      version: basedOn + 1,
      salt,
      wrapped: keyring.wrap(await this.#derive(key, salt)),
    });
  }

  #derive(key: string, salt: string): Promise<Buffer> {
    const derived = this.#derived.get(salt + key) ?? wrappingKey(key, salt);
    this.#derived.set(salt + key, derived);
    return derived;
  }

  #keyFromFile(): string | undefined {
    if (this.#file && !this.#file.current) {
      this.#file.stage(makeKey());
      this.#file.promote();
    }
    return this.#file?.current;
  }

  /** Ends a rotation of the file, whichever way the database went. */
  #settleFile(): void {
    if (this.#file?.staged === this.#held?.key) this.#file?.promote();
    else this.#file?.discardStaged();
  }

  async #checkOtherNodes(): Promise<void> {
    const nodes = (await this.#store.listNodes()).map(readNode);
    const behind = nodes.filter((node) => isAlive(node) && node.secretKeyId !== this.id).map(({ name }) => name);
    if (behind.length === 0) return;
    throw new Refusal(
      "conflict",
      `these nodes do not have the new key yet: ${behind.join(", ")}. Restart each with the new key in ${KEY_VARIABLE} ` +
        `and the old one in ${PREVIOUS_KEY_VARIABLE}, and then rotate.`,
    );
  }

  #wrongKey(): string {
    if (this.#variables.current) {
      const instead = this.#embedded
        ? "Unset it to use the key file, or set the right one"
        : "Every node needs the same";
      return `${KEY_VARIABLE} is the wrong key for this database's secrets. ${instead}; to change keys, put the old one in ${PREVIOUS_KEY_VARIABLE}. ${IF_LOST}`;
    }
    if (!this.#file)
      return `the database holds secrets, and ${KEY_VARIABLE} is not set. Set it to their key. ${IF_LOST}`;
    const fault = this.#file.current ? "holds the wrong key for them" : "is missing";
    return `the database holds secrets, and ${this.#file.path} ${fault}. Put their key there, or in ${KEY_VARIABLE}. ${IF_LOST}`;
  }
}

const idOf = (key: Buffer): string => createHash("sha256").update(key).digest("base64url").slice(0, 16);
