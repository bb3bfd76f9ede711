import { connect, isIP, type Socket } from "node:net";
import { type ConnectionOptions, checkServerIdentity, connect as connectSecurely, type TLSSocket } from "node:tls";
import { isLoopback, type Job, PermanentError } from "@millrace/sdk";
import { Client, InvalidCredentialsError, PagedResultsControl, type SearchOptions, type SearchResult } from "ldapts";
import type { Input } from "./options.ts";

export type Search = (base: string, options: SearchOptions) => Promise<SearchResult>;

/**
 * ldapts takes an empty page for the last, though Active Directory sends such pages in the middle of a search. It
 * goes on after one that has a reference, so each gets one that refers to nothing.
 */
function readPastEmptyPages(client: Client): void {
  type Response = { controls?: unknown[]; searchReferences?: { uris: string[] }[] } | undefined;
  const inner = client as unknown as { _send(request: unknown): Promise<Response> };
  const send = inner._send.bind(client);
  inner._send = async (request) => {
    const response = await send(request);
    if (response?.controls?.some((control) => control instanceof PagedResultsControl))
      response.searchReferences?.push({ uris: [] });
    return response;
  };
}

/** Runs `work` on one bound connection. After the loss of that, ldapts would open another: in clear, and as nobody. */
export async function withDirectory<Result>(
  input: Input,
  job: Job,
  work: (search: Search) => Promise<Result>,
): Promise<Result> {
  const { url, ca, bindDn, password, timeout } = input;
  const { protocol, hostname, port: given } = new URL(url);
  const name = hostname.replace(/^\[|\]$/g, "");
  const secure = protocol === "ldaps:";
  const port = Number(given) || (secure ? 636 : 389);
  const host = await job.address(name, port);
  const tls: ConnectionOptions = {
    ca,
    servername: isIP(name) ? undefined : name,
    checkServerIdentity: (_host, certificate) => checkServerIdentity(name, certificate),
  };

  let socket: Socket | undefined;
  function open(): Socket {
    if (socket) throw new Error("the connection was lost");
    socket = secure ? connectSecurely({ ...tls, host, port }) : connect({ host, port });
    return socket;
  }
  const opener = secure ? { createSecureConnection: open as () => TLSSocket } : { createConnection: open };
  const client = new Client({ url, timeout, connectTimeout: timeout, ...opener });
  readPastEmptyPages(client);

  async function ask<Answer>(what: string, request: () => Promise<Answer>): Promise<Answer> {
    job.signal.throwIfAborted();
    try {
      return await request();
    } catch (cause) {
      if (cause instanceof InvalidCredentialsError)
        throw new PermanentError(`${url} refuses the password of ${bindDn}`);
      const { name: kind, message } = cause as Error;
      throw new Error(`${url} failed to ${what}, so no user was changed: ${kind}: ${message.trim()}`, { cause });
    }
  }

  /** ldapts sets no time limit on the handshake. */
  async function startTls(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise((_, reject) => {
      timer = setTimeout(() => reject(new Error(`no answer in ${timeout} ms`)), timeout);
    });
    await Promise.race([client.startTLS({ ...tls, host: name }), late]).finally(() => clearTimeout(timer));
  }

  const close = (): void => void socket?.destroy();
  job.signal.addEventListener("abort", close);
  try {
    if (!secure && (input.starttls ?? (ca !== undefined || !isLoopback(host)))) await ask("start TLS", startTls);
    await ask("bind", () => client.bind(bindDn, password));
    return await work((base, options) =>
      ask(`search ${base}`, () => client.search(base, { timeLimit: 0, ...options })),
    );
  } finally {
    job.signal.removeEventListener("abort", close);
    close();
  }
}
