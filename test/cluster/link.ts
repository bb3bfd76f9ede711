import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A loopback proxy between one node and its database, which can fail as a network does. */
export async function openLink(cleanUp, databaseUrl) {
  const target = new URL(databaseUrl);
  const sockets = new Set();
  let state = "up";
  let jamAt: string | undefined;

  const server = createServer({ noDelay: true }, (near) => {
    if (state === "refusing") return void near.destroy();
    const far = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    // A connection that has lost bytes is of no use ever again, and neither end is told.
    let swallowing = false;
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("data", (bytes) => {
        swallowing ||= state === "silent";
        if (swallowing) return;
        if (from !== near || !jamAt || !bytes.includes(jamAt)) return void to.write(bytes);
        // All but the five bytes of the message that ends a statement: the server runs it, and waits for them.
        to.write(bytes.subarray(0, -5));
        [state, swallowing, jamAt] = ["silent", true, undefined];
      });
      from.on("error", () => from.destroy());
      from.on("close", () => {
        sockets.delete(from);
        if (!swallowing && state !== "silent") to.end();
      });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const reset = () => {
    for (const socket of sockets) socket.destroy();
  };
  cleanUp(() => {
    server.close();
    reset();
  });

  return {
    env: { MILLRACE_DATABASE: databaseUrl.replace(`:${target.port}/`, `:${server.address().port}/`) },
    /** Closes the connections, and takes new ones. */
    reset,
    /** Closes the connections, and the new ones too. */
    refuse() {
      state = "refusing";
      reset();
    },
    /** Passes nothing on, and closes nothing. */
    silence() {
      state = "silent";
    },
    /** Falls silent halfway through the next statement that holds this text. */
    silenceAt(text) {
      jamAt = text;
    },
    mend() {
      state = "up";
    },
  };
}
