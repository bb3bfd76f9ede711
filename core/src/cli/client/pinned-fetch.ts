import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { Readable } from "node:stream";
import { connect } from "node:tls";

export interface Sending {
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  signal?: AbortSignal;
}

/**
 * Like `fetch`, but trusts only the certificate with that SHA-256 fingerprint. A project's own node is called at its
 * local address, which its certificate seldom names.
 */
export async function pinnedFetch(url: string, { body, ...sending }: Sending, fingerprint: string): Promise<Response> {
  const { hostname, host, port, pathname, search } = new URL(url);
  const socket = connect({
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port || 443),
    rejectUnauthorized: false,
  });
  try {
    await once(socket, "secureConnect", { signal: sending.signal });
    if (socket.getPeerCertificate().fingerprint256 !== fingerprint)
      throw new Error("its certificate is not the one in data/tls-fingerprint");
    const headers = { ...sending.headers, host, connection: "close" };
    const sent = request({ ...sending, headers, path: pathname + search, createConnection: () => socket });
    const [answer] = (await once(sent.end(body), "response")) as [IncomingMessage];
    // From here on, whoever reads the answer gets the error.
    sent.on("error", (error) => answer.destroy(error));
    const stream = answer.statusCode === 204 ? null : (Readable.toWeb(answer) as ReadableStream);
    return new Response(stream, {
      status: answer.statusCode,
      headers: { "content-type": answer.headers["content-type"] ?? "" },
    });
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
