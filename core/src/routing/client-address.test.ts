import { isIP } from "node:net";
import fc from "fast-check";
import { expect, test } from "vitest";
import { clientAddress, proxyList } from "./client-address.ts";

const proxies = proxyList(["10.0.0.0/8", "::1"]);
const addressOf = (remoteAddress, forwarded) =>
  clientAddress({ env: { incoming: { socket: { remoteAddress } }, proxies }, req: { header: () => forwarded } });

test.each([
  ["a peer that is not trusted", "192.0.2.1", "192.0.2.9", "192.0.2.1"],
  ["a proxy without the header", "10.0.0.1", undefined, "10.0.0.1"],
  ["a proxy, after what its client wrote", "10.0.0.1", "10.9.9.9, 192.0.2.7,192.0.2.9", "192.0.2.9"],
  ["a chain of proxies", "::1", "192.0.2.7, 2001:db8::1, 10.0.0.2", "2001:db8::1"],
  ["a proxy on a socket for both families", "::ffff:10.0.0.1", "::ffff:192.0.2.9", "192.0.2.9"],
  ["a proxy that names no address", "10.0.0.1", "192.0.2.7, unknown", "10.0.0.1"],
])("the client of %s is known", (_whom, peer, forwarded, client) => {
  expect(addressOf(peer, forwarded)).toBe(client);
});

test("any header gives an address, and nothing before the proxy's own entry changes it", () => {
  const header = fc.array(fc.oneof(fc.ipV4(), fc.ipV6(), fc.string(), fc.constant("10.0.0.2"))).map(String);
  fc.assert(
    fc.property(header, (written) => {
      expect(isIP(addressOf("10.0.0.1", written))).not.toBe(0);
      expect(addressOf("10.0.0.1", `${written}, 192.0.2.9`)).toBe("192.0.2.9");
    }),
    { seed: 1, numRuns: 1000 },
  );
});
