import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/**
 * A port that leads to a server, and kills that server once `bytes` have gone one way on a connection. What was under
 * way then is lost. It does so once, and `tripped` resolves when the server has gone.
 */
export async function tripwire(server, bytes, port = server.port) {
  let trip: (dying: unknown) => void;
  const tripped = new Promise((resolve) => {
    trip = resolve;
  });
  let armed = true;
  const sockets = new Set();

  function forward(from, to) {
    let passed = 0;
    sockets.add(from.setNoDelay(true));
    from.on("error", () => to.destroy()).on("close", () => to.end());
    from.on("data", (chunk) => {
      const room = armed ? bytes - passed : chunk.length;
      passed += chunk.length;
      if (chunk.length <= room) return void to.write(chunk);
      armed = false;
      from.removeAllListeners("data").on("data", () => {});
      to.write(chunk.subarray(0, room), () => trip(server.kill()));
    });
  }

  const relay = createServer((client) => {
    const upstream = connect(port, "127.0.0.1");
    forward(client, upstream);
    forward(upstream, client);
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    relay.close();
  });
  return { port: relay.address().port, tripped };
}
