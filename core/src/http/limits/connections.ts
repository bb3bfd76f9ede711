import type { IncomingMessage, Server, ServerOptions, ServerResponse } from "node:http";
import type { Socket } from "node:net";

const MOST_CONNECTIONS = 10_000;
const MOST_UNREAD_BYTES = 256 * 2 ** 20;
/** How many timeouts a whole request may take to arrive, and an answer to be read. */
const TIMEOUTS_IN_ALL = 5;
/** Looks for which an answer may lie unread, however much else does. */
const UNREAD_GRACE = 3;

const looksIn = (timeout: number): number => Math.max(10, Math.round(timeout / 1000));

interface Connection {
  request?: IncomingMessage;
  response?: ServerResponse;
  /** Counted in looks, which a stalled event loop does not add to. */
  arrivingFor: number;
  silentFor: number;
  unreadFor: number;
  bytesRead: number;
  bytesWritten: number;
}

/** The part of the watch over slow clients that the runtime does. */
export function serverTimeouts(timeout: number): ServerOptions & { handshakeTimeout: number } {
  return {
    handshakeTimeout: timeout,
    headersTimeout: timeout,
    keepAliveTimeout: timeout,
    requestTimeout: timeout * TIMEOUTS_IN_ALL,
    connectionsCheckingInterval: Math.ceil(timeout / looksIn(timeout)),
    maxHeaderSize: 16 * 1024,
  };
}

/**
 * Cuts what the runtime's timeouts miss: a body that stalls, one that goes on after its refusal (for ever, on Deno),
 * and an answer that is not read. Answers with the function to call for each request.
 */
export function watchConnections(
  server: Server,
  opening: "connection" | "secureConnection",
  timeout: number,
): (request: IncomingMessage, response: ServerResponse) => void {
  const connections = new Map<Socket, Connection>();
  const looks = looksIn(timeout);
  // For TLS handshakes, which are not yet among the connections.
  server.maxConnections = 2 * MOST_CONNECTIONS;

  function cut(socket: Socket): void {
    connections.delete(socket);
    socket.destroy();
  }

  server.on(opening, (socket: Socket) => {
    connections.set(socket, { arrivingFor: 0, silentFor: 0, unreadFor: 0, bytesRead: 0, bytesWritten: 0 });
    socket.once("close", () => connections.delete(socket));
    if (connections.size <= MOST_CONNECTIONS) return;
    // The oldest that is not being served makes way, so that connections that say nothing lock nobody out.
    for (const [other, { response }] of connections) if (!response || response.writableFinished) return cut(other);
  });

  function look(): void {
    let unreadBytes = 0;
    for (const [socket, connection] of connections) {
      const { bytesRead, bytesWritten, writableLength } = socket;
      const arriving = connection.request?.complete === false;
      // A body that waits for its turn is silent through no fault of its sender's.
      const silent = arriving && connection.request?.readableFlowing && bytesRead === connection.bytesRead;
      const unread = writableLength > 0 && bytesWritten === connection.bytesWritten;
      connection.arrivingFor = arriving ? connection.arrivingFor + 1 : 0;
      connection.silentFor = silent ? connection.silentFor + 1 : 0;
      connection.unreadFor = unread ? connection.unreadFor + 1 : 0;
      Object.assign(connection, { bytesRead, bytesWritten });
      if (unread) unreadBytes += writableLength;

      const { arrivingFor, silentFor, unreadFor, response } = connection;
      // Or an idle connection would keep its last body in memory.
      if (!arriving && response?.writableFinished) connection.request = connection.response = undefined;
      // The runtime ends a late request with a 408, so it gets the first chance.
      const late = Math.max(arrivingFor - looks, unreadFor) > looks * TIMEOUTS_IN_ALL;
      const stalled = silentFor > looks;
      if (stalled && !response?.headersSent) socket.write("HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n\r\n");
      if (late || stalled || (unreadFor > UNREAD_GRACE && unreadBytes > MOST_UNREAD_BYTES)) cut(socket);
    }
  }
  const timer = setInterval(look, timeout / looks).unref();
  server.once("close", () => clearInterval(timer));

  return (request, response) => {
    const connection = connections.get(request.socket);
    if (!connection) return;
    connection.request = request;
    connection.response = response;
    connection.arrivingFor = 0;
  };
}
