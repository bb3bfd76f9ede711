import { expect, test } from "vitest";
import { parseHostRule } from "../../../kernel/contexts/host-rule.ts";
import { parseAddress, scopeOf } from "./address.ts";
import { checkAddresses, checkName } from "./host-check.ts";

const reach = (hosts: string[]) => ({ context: "shop", hosts: hosts.map(parseHostRule), folders: [] });
const verdict = (hosts, host, addresses = [host], { port = 443 } = {}) =>
  checkAddresses({ host, port }, addresses.map(parseAddress), reach(hosts));

const PUBLIC = "93.184.215.14";
const BY_SCOPE = {
  public: [PUBLIC, "172.32.0.1", "2606:2800:21f::1", "::ffff:5db8:d70e", "64:ff9b::5db8:d70e"],
  private: ["10.0.0.1", "172.31.255.255", "192.168.1.1", "100.64.0.1", "fd12::1", "::ffff:10.0.0.1"],
  loopback: ["127.0.0.1", "127.255.0.9", "::1", "::ffff:7f00:1"],
  "link-local": ["169.254.169.254", "fe80::1", "fe80::1%eth0", "::ffff:a9fe:a9fe"],
  metadata: ["100.100.100.200", "168.63.129.16", "fd00:ec2::254"],
  special: [
    ...["0.0.0.0", "0.1.2.3", "::", "224.0.0.1", "255.255.255.255", "240.0.0.1", "198.18.0.1", "ff02::1", "fec0::1"],
    // IPv4 inside IPv6: compatible, translated, NAT64 and its local form, 6to4, Teredo and ISATAP.
    ...["::7f00:1", "::ffff:0:7f00:1", "64:ff9b::a00:1", "64:ff9b:1::a00:1", "2002:7f00:1::", "2001:0:1::80ff:fffe"],
    ...["2606:2800::5efe:a00:1", "2606:2800::200:5efe:a9fe:a9fe"],
  ],
};

test.each(Object.entries(BY_SCOPE))("%s addresses are known as such, and * opens only public ones", (scope, all) => {
  for (const address of all) {
    expect(scopeOf(parseAddress(address)), address).toBe(scope);
    expect(verdict(["*"], address) === undefined, address).toBe(scope === "public");
  }
});

test("a refusal names the destination, the cause and the mend", () => {
  expect(verdict(["*"], "erp.example", ["10.0.0.5"])).toBe(
    'job.fetch may not reach erp.example:443: 10.0.0.5 is a private address. An admin can add "erp.example:443" to the hosts of the context "shop".',
  );
});

test("the entry that a refusal proposes opens the destination", () => {
  for (const address of Object.values(BY_SCOPE).flat()) {
    if (address.includes("%")) continue;
    const [, entry] = /can add "(.+?)"/.exec(verdict([], "a.example", [address]));
    expect(verdict([entry], "a.example", [address]), address).toBeUndefined();
  }
});

test("one private address among public ones closes a name", () => {
  expect(verdict(["*"], "a.example", [PUBLIC, "10.0.0.5"])).toMatch("10.0.0.5 is a private");
});

test("a list without * leaves out the other public hosts, before their names are looked up", () => {
  expect(verdict(["a.example"], "a.example.", [PUBLIC])).toBeUndefined();
  expect(verdict(["a.example"], PUBLIC)).toMatch("its context lists other hosts");
  const named = (host) => checkName({ host, port: 443 }, reach(["a.example", "*.b.example"])) === undefined;
  expect(["a.example", "x.y.b.example"].map(named)).toEqual([true, true]);
  expect(["x.a.example", "b.example", "evilb.example", "a.example.evil"].filter(named)).toEqual([]);
});

test("an entry with a port opens no other", () => {
  expect(verdict(["10.0.0.5:8080"], "10.0.0.5", undefined, { port: 8080 })).toBeUndefined();
  expect(verdict(["10.0.0.5:8080"], "10.0.0.5", undefined, { port: 22 })).toMatch("10.0.0.5:22");
});

test("a range opens its addresses under any name, and no others", () => {
  expect(verdict(["10.1.0.0/16"], "erp.example", ["10.1.2.3", "::ffff:10.1.2.4"])).toBeUndefined();
  expect(verdict(["::ffff:10.1.0.0/112"], "10.1.2.3")).toBeUndefined();
  for (const range of ["10.1.0.0/16", "::ffff:10.1.0.0/112", "fd00::/8"])
    expect(verdict([range], "10.2.0.1")).toMatch("private");
});

test("neither a name nor a range opens a metadata address", () => {
  for (const address of ["169.254.169.254", "fd00:ec2::254", "100.100.100.200", "64:ff9b::a9fe:a9fe"]) {
    expect(verdict(["*", "a.example", "0.0.0.0/0", "::/0"], "a.example", [address])).toMatch("may not reach");
  }
});
