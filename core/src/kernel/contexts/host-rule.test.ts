import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAddress } from "../../runner/thread/reach/address.ts";
import { parseHostRule } from "./host-rule.ts";

test.each([
  ["*", { name: "*" }],
  ["*:443", { name: "*", port: 443 }],
  ["ERP.Example.com.", { name: "erp.example.com" }],
  ["*.example.com:80", { name: "*.example.com", port: 80 }],
  ["bücher.example", { name: "xn--bcher-kva.example" }],
  ["10.0.0.5:8080", { address: "10.0.0.5", port: 8080 }],
  ["10.0.0.0/8", { address: "10.0.0.0", bits: 8 }],
  ["0:0:0:0:0:0:0:1", { address: "::1" }],
  ["[::1]:8080", { address: "::1", port: 8080 }],
  ["fd00::/8", { address: "fd00::", bits: 8 }],
])("%s is read as a URL would spell it", (text, rule) => {
  expect(parseHostRule(text)).toEqual(rule);
});

test.each([
  ...["", ".", "http://a.example", "a.example/path", "user@a.example", "a b", "a.example:0", "a.example:65536"],
  ...["a*.example", "*example.com", "*.", "10.*", "*.10.0.0.1", "10.0.0.0/33", "a.example/8", "10.1", "010.0.0.1"],
  ...["fe80::1%eth0", "fe80::1%eth0/64"],
])("%j is no entry of hosts", (text) => {
  expect(parseHostRule(text)).toBeUndefined();
});

test("any text is refused, or gives a rule that a thread can read", () => {
  const pieces = fc.constantFrom(..."* . : :: / [ ] % 0 1 10 255 ffff a é 1.2.3.4 ::ffff:".split(" "), "\0");
  const texts = fc.array(pieces, { maxLength: 8 }).map((some) => some.join(""));
  const check = (text: string) => {
    const rule = parseHostRule(text);
    if (rule) expect("address" in rule ? String(parseAddress(rule.address)) : rule.name).toMatch(/^[!-~]+$/);
  };
  fc.assert(fc.property(texts, check), { seed: 1, numRuns: 5000 });
});
