import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { domainToASCII } from "node:url";
import { PermanentError } from "@millrace/sdk";
import type { Reach } from "../../messages.ts";
import { parseAddress } from "./address.ts";
import { checkAddresses, checkName, type Destination } from "./host-check.ts";

export const resolve = async (name: string): Promise<string[]> =>
  (await lookup(name, { all: true })).map(({ address }) => address);

/** A host's addresses in the order in which to try them, if the job may reach them all. */
export async function checkedAddresses(
  destination: Destination,
  reach: Reach,
  resolveName = resolve,
): Promise<string[]> {
  const { host } = destination;
  if (!isIP(host)) refuseIf(checkName(destination, reach));
  const addresses = (isIP(host) ? [host] : await resolveName(host)).map(parseAddress);
  refuseIf(checkAddresses(destination, addresses, reach));
  if (addresses.length === 0) throw new Error(`${host} has no address`);
  // A route to IPv6 that swallows packets is the more common fault.
  return addresses.toSorted((a, b) => a.kind().localeCompare(b.kind())).map(String);
}

function refuseIf(reason: string | undefined): void {
  if (reason) throw new PermanentError(reason);
}

/** `job.address`. */
export async function addressFor(given: string, port: number, reach: Reach): Promise<string> {
  const bare = String(given).replace(/^\[(.*)\]$/, "$1");
  const host = isIP(bare) ? bare : domainToASCII(bare);
  if (!host || !Number.isInteger(port) || port < 1 || port > 65_535) {
    throw new PermanentError(`job.address takes a host and a port, not ${JSON.stringify(given)} and ${port}`);
  }
  try {
    return (await checkedAddresses({ host, port }, reach))[0] as string;
  } catch (error) {
    if (error instanceof PermanentError) throw new PermanentError(error.message.replace("job.fetch", "job.address"));
    throw error;
  }
}
