/** Whether a job may connect to a host. The answer is the reason why not. */
import type { HostRule, Reach } from "../../messages.ts";
import { type Address, isWithin, parseAddress, type Scope, scopeOf } from "./address.ts";

export interface Destination {
  /** As a URL spells it, but without brackets. */
  host: string;
  port: number;
}

/** A name's owner decides where it leads, so listing one never opens more than these. */
const OPEN_TO_NAMES: Scope[] = ["public", "private", "loopback"];

function rulesFor({ port }: Destination, reach: Reach): HostRule[] {
  return reach.hosts.filter((rule) => rule.port === undefined || rule.port === port);
}

function matchesName(pattern: string, host: string): boolean {
  const name = host.replace(/\.$/, "");
  return pattern.startsWith("*") ? name.endsWith(pattern.slice(1)) : name === pattern;
}

function opens(rule: HostRule, host: string, address: Address, scope: Scope): boolean {
  if ("name" in rule) {
    return rule.name === "*" ? scope === "public" : matchesName(rule.name, host) && OPEN_TO_NAMES.includes(scope);
  }
  const start = parseAddress(rule.address);
  const width = start.kind() === "ipv4" ? 32 : 128;
  const mappedBits = rule.address.includes(":") ? 128 - width : 0;
  if (!isWithin(address, [start, rule.bits === undefined ? width : Math.max(0, rule.bits - mappedBits)])) return false;
  // A wide range, such as 0.0.0.0/0, does not open these in passing.
  return OPEN_TO_NAMES.includes(scope) || rule.bits === undefined;
}

const bracketed = (host: string): string => (host.includes(":") ? `[${host}]` : host);

function refusal({ host, port }: Destination, { context }: Reach, because: string, entry = host): string {
  return `job.fetch may not reach ${bracketed(host)}:${port}: ${because}. An admin can add "${bracketed(entry)}:${port}" to the hosts of the context "${context}".`;
}

const NOT_LISTED = "its context lists other hosts";

/** Asked before a name is looked up, since even that tells the name's owner something. */
export function checkName(destination: Destination, reach: Reach): string | undefined {
  const rules = rulesFor(destination, reach);
  const mayOpen = rules.some((rule) => !("name" in rule) || matchesName(rule.name, destination.host));
  return mayOpen ? undefined : refusal(destination, reach, NOT_LISTED);
}

/** Every one of the host's addresses must be open. */
export function checkAddresses(destination: Destination, addresses: Address[], reach: Reach): string | undefined {
  const rules = rulesFor(destination, reach);
  for (const address of addresses) {
    const scope = scopeOf(address);
    if (rules.some((rule) => opens(rule, destination.host, address, scope))) continue;
    if (scope === "public") return refusal(destination, reach, NOT_LISTED);
    const entry = OPEN_TO_NAMES.includes(scope) ? destination.host : String(address);
    return refusal(destination, reach, `${address} is a ${scope} address`, entry);
  }
  return undefined;
}
