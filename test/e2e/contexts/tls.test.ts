import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startNode } from "../../support/node.ts";
import { makeProject } from "../../support/project.ts";
import { checkout } from "../../support/runtime.ts";

/** `job.fetch` on the runtime under test, but with a resolver that leads every name to loopback. */
const files = {
  "plugins/go.ts": `
    import { definePlugin } from "@millrace/sdk";
    import { buildConnector } from "${checkout}node_modules/undici/index.js";
    import { createFetch } from "${checkout}core/src/runner/thread/reach/fetch.ts";
    async function run({ url, ca }) {
      const reach = { context: "shop", hosts: [{ name: "*.test" }], folders: [] };
      const fetch = createFetch(reach, { resolve: async () => ["127.0.0.1"], connect: buildConnector({ ca }) });
      return fetch(url).then((response) => response.text(), (error) => error.cause.code);
    }
    export default definePlugin({ name: "go", activities: { fetch: { run } } });`,
};

test("a certificate is verified against the URL's name, though the connection goes to an address", async () => {
  const folder = makeProject();
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out cert -subj /CN=shop.test
    -addext subjectAltName=DNS:shop.test,IP:127.0.0.1 -addext basicConstraints=CA:FALSE`;
  execFileSync("openssl", request.split(/\s+/), { cwd: folder, stdio: "ignore" });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(folder, name), "utf8"));
  const server = createServer({ key, cert }, ({ socket }, response) => response.end(`for ${socket.servername}`));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const node = await startNode({ files });
  const fetched = async (name, ca) =>
    (await node.run("go.fetch", { url: `https://${name}:${server.address().port}`, ca })).output;
  expect(await fetched("shop.test", cert)).toBe("for shop.test");
  expect(await fetched("other.test", cert)).toBe("ERR_TLS_CERT_ALTNAME_INVALID");
  expect(await fetched("shop.test", undefined)).toMatch(/SELF_SIGNED|UNABLE_TO_VERIFY/);
});
