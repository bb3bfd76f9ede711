/** Not `fetch`: on Node, loading that takes longer than all the rest of a command. */
import { once } from "node:events";
import { type ClientRequest, type IncomingMessage, type RequestOptions, request } from "node:http";

export interface Sending {
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  signal?: AbortSignal;
}

/** One request, on a connection of its own. With a `fingerprint`, only that certificate is trusted. */
export async function send(url: URL, { body, ...sending }: Sending, fingerprint?: string): Promise<IncomingMessage> {
  const sent = fingerprint
    ? await pinnedRequest(url, sending, fingerprint)
    : (url.protocol === "https:" ? (await import("node:https")).request : request)(url, { ...sending, agent: false });
  const [answer] = (await once(sent.end(body), "response")) as [IncomingMessage];
  // From here on, whoever reads the answer gets the error.
  sent.on("error", (error) => answer.destroy(error));
  return answer;
}

/** A project's own node is called at its local address, which its certificate seldom names. */
async function pinnedRequest(url: URL, options: RequestOptions, fingerprint: string): Promise<ClientRequest> {
  const { hostname, host, port, pathname, search } = url;
  const socket = (await import("node:tls")).connect({
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port || 443),
    rejectUnauthorized: false,
  });
  try {
    await once(socket, "secureConnect", { signal: options.signal });
    if (socket.getPeerCertificate().fingerprint256 !== fingerprint)
      throw new Error("its certificate is not the one in data/tls-fingerprint");
    const headers = { ...options.headers, host, connection: "close" };
    return request({ ...options, headers, path: pathname + search, createConnection: () => socket });
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
