import { type ChannelHandle, PermanentError } from "@millrace/sdk";
import ssh2, { type AuthenticationType, type SFTPWrapper, type Stats } from "ssh2";
import { fingerprintOf, trustedKeys, typeOf } from "./host-keys.ts";
import type { Server } from "./options.ts";

type Done<Value> = (error: Error | null | undefined, value?: Value) => void;

/** The server has answered, with a no. The connection still stands. */
export class Refused extends Error {
  override readonly name: string = "Refused";
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export const { NO_SUCH_FILE, PERMISSION_DENIED } = ssh2.utils.sftp.STATUS_CODE;

/** A server may want both a key and a password, in either order, and ssh2 by itself tries each once, the password first. */
const KEY_AND_PASSWORD: AuthenticationType[] = ["none", "publickey", "password", "keyboard-interactive", "publickey"];

/** One connection. Once that is lost or silent, every call fails: ssh2 itself would leave some unanswered for ever. */
export class Session {
  readonly #client = new ssh2.Client();
  readonly #pending = new Set<(error: unknown) => void>();
  readonly #server: Server;
  readonly #signal: AbortSignal;
  readonly #onAbort = (): void => this.#lose(this.#signal.reason);
  #sftp: SFTPWrapper | undefined;
  #silence: NodeJS.Timeout | undefined;
  #lost: unknown;

  static async open(server: Server, { address, signal }: ChannelHandle): Promise<Session> {
    const host = await address(server.host, server.port);
    signal.throwIfAborted();
    const session = new Session(server, signal);
    await session.#connect(host).catch((error) => {
      session.#lose(error);
      throw error;
    });
    return session;
  }

  private constructor(server: Server, signal: AbortSignal) {
    this.#server = server;
    this.#signal = signal;
    signal.addEventListener("abort", this.#onAbort);
  }

  get name(): string {
    return `the SFTP server ${this.#server.host}:${this.#server.port}`;
  }

  /** One request. `what` follows "refuses to" in its error. */
  ask<Value = void>(what: string, request: (sftp: SFTPWrapper, done: Done<Value>) => unknown): Promise<Value> {
    return new Promise<Value>((resolve, reject) => {
      if (this.#lost) throw this.#lost;
      const silent = (): void => this.#lose(new Error(`${this.name} is silent for ${this.#server.timeout} ms`));
      this.#silence ??= setTimeout(() => this.#pending.size > 0 && silent(), this.#server.timeout);
      this.#silence.refresh();
      request(this.#sftp as SFTPWrapper, (error, value) => {
        this.#pending.delete(reject);
        this.#silence?.refresh();
        if (!error) return resolve(value as Value);
        const { code, message } = error as Error & { code?: unknown };
        if (typeof code === "number") reject(new Refused(`${this.name} refuses to ${what}: ${message}`, code));
        else reject(this.#lost ?? new Error(`${this.name} failed to ${what}: ${message}`));
      });
      this.#pending.add(reject);
    });
  }

  /** What is at a path, if anything is. A link is not followed. */
  async find(path: string): Promise<Stats | undefined> {
    return this.ask<Stats>(`look at ${JSON.stringify(path)}`, (sftp, done) => sftp.lstat(path, done)).catch((error) => {
      if (error instanceof Refused && error.status === NO_SUCH_FILE) return undefined;
      throw error;
    });
  }

  close(): void {
    this.#client.end();
    this.#lose(new Error(`the connection to ${this.name} has been closed`));
  }

  async #connect(host: string): Promise<void> {
    const { port, user, password, privateKey, passphrase, hostKey, timeout } = this.#server;
    if (password === undefined && privateKey === undefined) throw new PermanentError("give password or privateKey");
    const key = privateKey === undefined ? undefined : ssh2.utils.parseKey(privateKey, passphrase);
    if (key instanceof Error) throw new PermanentError(`privateKey cannot be read: ${key.message}`);
    const { fingerprints, algorithms } = trustedKeys(hostKey);

    this.#client
      .on("error", ({ level, message }) => {
        if (level === "client-authentication")
          this.#lose(new PermanentError(`${this.name} refuses the login of "${user}"`));
        else this.#lose(new Error(`${this.name}: ${message}`));
      })
      .on("close", () => this.#lose(new Error(`${this.name} closed the connection`)))
      // Many servers ask for the password this way only.
      .on("keyboard-interactive", (_name, _text, _language, prompts, answer) =>
        answer(prompts.map(() => password ?? "")),
      );
    const hostVerifier = (shown: Buffer): boolean => {
      if (fingerprints.includes(fingerprintOf(shown))) return true;
      const its = `${typeOf(shown)} ${fingerprintOf(shown)}`;
      this.#fail(
        new PermanentError(
          `${this.name} shows the key ${its}, which is not in hostKey. Ask its owner whether that is right.`,
        ),
      );
      return false;
    };

    await this.ask("connect", (_, done) =>
      this.#client
        .once("ready", () => done(null))
        .connect({
          host,
          port,
          username: user,
          password,
          privateKey,
          passphrase,
          tryKeyboard: password !== undefined,
          authHandler: key && password !== undefined ? KEY_AND_PASSWORD : undefined,
          readyTimeout: timeout,
          algorithms: algorithms && { serverHostKey: algorithms },
          hostVerifier,
        }),
    );
    this.#client.setNoDelay(true);
    this.#sftp = await this.ask<SFTPWrapper>("start SFTP", (_, done) => this.#client.sftp(done));
    this.#sftp.on("error", ({ message }: Error) => this.#lose(new Error(`${this.name}: ${message}`)));
    this.#sftp.on("close", () => this.#lose(new Error(`${this.name} closed the connection`)));
  }

  #fail(because: unknown): void {
    this.#lost ??= because;
    for (const reject of this.#pending) reject(this.#lost);
    this.#pending.clear();
  }

  #lose(because: unknown): void {
    this.#fail(because);
    clearTimeout(this.#silence);
    this.#signal.removeEventListener("abort", this.#onAbort);
    this.#client.destroy();
  }
}
