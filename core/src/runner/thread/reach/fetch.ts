/**
 * `job.fetch`. The check sits where a connection is made, so it meets every redirect, and the connection goes to the
 * very address that was checked. It uses undici on both runtimes, since Deno's own fetch has no such place.
 */
import type { Socket } from "node:net";
import { PermanentError } from "@millrace/sdk";
import * as undici from "undici";
import type { Reach } from "../../messages.ts";
import { checkedAddresses, resolve } from "./checked-addresses.ts";

export interface Network {
  resolve(name: string): Promise<string[]>;
  connect: undici.buildConnector.connector;
}

const realNetwork = (): Network => ({
  resolve,
  connect: undici.buildConnector({}),
});

/** undici's words for a redirect that it will not follow; that error has no code. */
const NOT_HTTP = "URL scheme must be a HTTP(S) scheme";

type Target = undici.buildConnector.Options;

async function connectWithin(reach: Reach, network: Network, target: Target): Promise<Socket> {
  const { hostname: host, port, protocol } = target;
  const destination = { host, port: Number(port) || (protocol === "https:" ? 443 : 80) };
  let failure: unknown;
  for (const address of await checkedAddresses(destination, reach, network.resolve)) {
    try {
      // TLS takes the name to verify from `target.host`, which stays.
      return await new Promise((resolve, reject) =>
        network.connect({ ...target, hostname: address }, (error, socket) => (error ? reject(error) : resolve(socket))),
      );
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

/** undici takes the runtime's Request and FormData for strings, since it has classes of its own. */
async function forUndici(input: string | URL | Request, init: RequestInit = {}): Promise<[string, undici.RequestInit]> {
  const given: Record<string, unknown> = Object.fromEntries(
    Object.entries(init).filter(([, value]) => value !== undefined),
  );
  if (init.body instanceof FormData) {
    const form = new undici.FormData();
    for (const [name, value] of init.body) form.append(name, value);
    given.body = form;
  }
  if (!(input instanceof Request)) return [String(input), given];
  const { url, method, headers, redirect, integrity } = input;
  const body = init.body ?? (input.body && (await input.arrayBuffer()));
  return [
    url,
    { method, headers: [...headers], redirect, integrity, ...given, body: given.body ?? body } as undici.RequestInit,
  ];
}

/** A fetch with connections of its own, which it keeps for its later calls. */
export function createFetch(reach: Reach, network = realNetwork()): typeof fetch {
  const dispatcher = new undici.Agent({
    connect(target, done) {
      connectWithin(reach, network, target).then(
        (socket) => done(null, socket),
        (error: Error) => done(error, null),
      );
    },
  });
  return async (input, init) => {
    const [url, options] = await forUndici(input, init);
    const scheme = URL.canParse(url) ? new URL(url).protocol : undefined;
    if (scheme !== "http:" && scheme !== "https:") {
      const given = scheme ? `a ${scheme} URL` : "text that is not a URL";
      throw new PermanentError(`job.fetch was given ${given}. Give it one that starts with http:// or https://.`);
    }
    try {
      return (await undici.fetch(url, { ...options, dispatcher })) as Response;
    } catch (error) {
      const { cause } = Object(error) as Error;
      if ((cause as Error | undefined)?.message === NOT_HTTP) {
        throw new PermanentError(
          `job.fetch was redirected from ${new URL(url).host} to a URL that is not http:// or https://`,
        );
      }
      throw cause instanceof PermanentError ? cause : error;
    }
  };
}

const fetches = new Map<string, typeof fetch>();

/** An open connection is not checked again, so only jobs with the same hosts share one. */
export function fetchFor(reach: Reach): typeof fetch {
  const key = JSON.stringify([reach.context, reach.hosts]);
  if (!fetches.has(key)) fetches.set(key, createFetch(reach));
  return fetches.get(key) as typeof fetch;
}
