import type { IncomingMessage } from "node:http";
import { BlockList, isIP } from "node:net";
import type { Context } from "hono";

/** What the listener gives the app with each request. */
export interface Arrival {
  incoming: IncomingMessage;
  proxies: BlockList;
}

const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 4 ? "ipv4" : "ipv6");
const unmapped = (address: string): string => address.replace(/^::ffff:(?=\d+\.)/i, "");

/** From addresses and ranges, such as `10.0.0.0/8`. */
export function proxyList(ranges: string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [, address = "", bits] = /^([\da-f.:]+)(?:\/(\d{1,3}))?$/i.exec(range) ?? [];
    const widest = isIP(address) === 4 ? 32 : 128;
    if (!isIP(address) || Number(bits) > widest)
      throw new Error(`${JSON.stringify(range)} is neither an IP address nor a range such as 10.0.0.0/8.`);
    list.addSubnet(address, Number(bits ?? widest), familyOf(address));
  }
  return list;
}

/**
 * The IP address of whoever sends a request. Each proxy adds its own peer to the end of X-Forwarded-For, and a client
 * can write the rest, so the header is read from its end, and only for as long as a trusted proxy vouches for it.
 */
export function clientAddress(c: Context): string {
  const { incoming, proxies } = c.env as Arrival;
  const hops = c.req.header("x-forwarded-for")?.split(",") ?? [];
  let address = unmapped(incoming.socket.remoteAddress ?? "");
  while (hops.length > 0 && isIP(address) && proxies.check(address, familyOf(address))) {
    const hop = unmapped((hops.pop() as string).trim());
    if (!isIP(hop)) break;
    address = hop;
  }
  return address;
}
