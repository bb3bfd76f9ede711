import { readFileSync } from "node:fs";
import { join } from "node:path";
import { KeyFile } from "../../kernel/secrets/key-file.ts";
import { Keyring } from "../../kernel/secrets/keyring.ts";
import { KEY_VARIABLE, keysInVariables, wrappingKey } from "../../kernel/secrets/outside-key.ts";
import type { Drizzle } from "../../store/database.ts";
import { isPostgresUrl } from "../../store/open.ts";
import { dropSecrets, getKeyring, type KeyringRecord } from "../../store/secrets.ts";
import { note } from "../output/terminal.ts";
import { askHidden } from "./prompt.ts";

const TRIES = 3;
const WAYS =
  `It is data/secret-key or ${KEY_VARIABLE} of the node that was dumped, as it was then. Give it in ${KEY_VARIABLE} ` +
  "or with --key-file, or restore --without-secrets.";

export interface KeyOptions {
  keyFile?: string;
  withoutSecrets?: boolean;
}

/** Sees to it that a restored database holds no secrets that its nodes will be unable to read. */
export class RestoredKey {
  readonly #withoutSecrets: boolean;
  readonly #given: string[];
  readonly #file: KeyFile | undefined;
  /** That of the project's own database, which is the one at hand when it moves to a cluster. */
  readonly #ofProject: KeyFile;
  #key: string | undefined;
  #dropped = false;

  constructor({ keyFile, withoutSecrets = false }: KeyOptions, database: string, project: string) {
    this.#ofProject = new KeyFile(join(project, "data", "millrace.db"));
    this.#withoutSecrets = withoutSecrets;
    const given = keyFile === undefined ? Object.values(keysInVariables(process.env)) : [keyIn(keyFile)];
    this.#given = given.filter((key) => key !== undefined);
    this.#file = isPostgresUrl(database) ? undefined : new KeyFile(database);
  }

  readonly beforeCommit = async (db: Drizzle): Promise<void> => {
    const record = await getKeyring({ db });
    if (!record?.used || this.#withoutSecrets) {
      this.#dropped = Boolean(record?.used);
      return dropSecrets(db);
    }
    this.#key = await this.#find(record);
    if (this.#file?.current === this.#key) return;
    this.#file?.setAside();
    this.#file?.stage(this.#key);
  };

  afterCommit(): void {
    if (this.#dropped) note("The secrets were left out. Store them again with `millrace secrets set`.");
    else if (!this.#key) return;
    else if (!this.#file) {
      const where = this.#key === this.#ofProject.current ? ` in ${this.#ofProject.path}` : "";
      note(`The key${where} fits. Start every node with it in ${KEY_VARIABLE}.`);
    } else if (this.#file.current !== this.#key) {
      this.#file.promote();
      note(`The key fits, and is now in ${this.#file.path}.`);
    }
  }

  async #find({ wrapped, salt }: KeyringRecord): Promise<string> {
    const fits = async (key: string): Promise<boolean> =>
      Boolean(Keyring.unwrap(wrapped, await wrappingKey(key, salt)));
    for (const key of [...this.#given, (this.#file ?? this.#ofProject).current])
      if (key && (await fits(key))) return key;
    const asking = process.stdin.isTTY && this.#given.length === 0;
    for (let tries = 0; asking && tries < TRIES; tries++) {
      const question = tries === 0 ? "The dump holds secrets. Their key: " : "That is the wrong key. Try again: ";
      const key = (await askHidden(question)).trim();
      if (await fits(key)) return key;
    }
    const fault = asking || this.#given.length > 0 ? "that is the wrong key for them" : "they need their key";
    throw new Error(`the dump holds secrets, and ${fault}. ${WAYS}`);
  }
}

function keyIn(file: string): string {
  try {
    return readFileSync(file, "utf8").trim();
  } catch (error) {
    throw new Error(
      `--key-file cannot be read (${(error as NodeJS.ErrnoException).code}). Name the file that holds the key.`,
    );
  }
}
