import ipaddr from "ipaddr.js";

export type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Range = [start: Address, bits: number];

/** `special` is all else that is not public: unspecified, multicast, reserved, and tunnels to what is not public. */
export type Scope = "public" | "private" | "loopback" | "link-local" | "metadata" | "special";

const ranges = (...texts: string[]): Range[] => texts.map((text) => ipaddr.parseCIDR(text));

/** Where clouds hand out a machine's credentials, besides the link-local addresses. */
const METADATA = ranges(
  "100.100.100.200/32",
  "168.63.129.16/32",
  "192.0.0.192/32",
  "fd00:ec2::/32",
  "fd20:ce::254/128",
);
const GLOBAL_UNICAST = ipaddr.parseCIDR("2000::/3");
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");

const SCOPES: Record<string, Scope> = {
  unicast: "public",
  private: "private",
  uniqueLocal: "private",
  carrierGradeNat: "private",
  loopback: "loopback",
  linkLocal: "link-local",
};

export const isWithin = (address: Address, [start, bits]: Range): boolean =>
  address.kind() === start.kind() && address.match(start, bits);

/** An IPv4-mapped address is read as the IPv4 address that it is. */
export const parseAddress = (text: string): Address => ipaddr.process(text);

export function scopeOf(address: Address): Scope {
  if (METADATA.some((range) => isWithin(address, range))) return "metadata";
  const scope = SCOPES[address.range()] ?? "special";
  if (address.kind() === "ipv4") return scope;

  const last = scopeOf(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  // On a network without IPv4, this is how every public IPv4 host is reached.
  if (isWithin(address, NAT64)) return last === "public" ? last : "special";
  const { parts } = address as ipaddr.IPv6;
  const isatap = parts[5] === 0x5efe && ((parts[4] as number) & 0xfcff) === 0;
  if (isatap && last !== "public") return "special";
  // ipaddr.js calls all unicast that it has no name for, such as the IPv4-compatible ::7f00:1.
  return scope === "public" && !isWithin(address, GLOBAL_UNICAST) ? "special" : scope;
}
