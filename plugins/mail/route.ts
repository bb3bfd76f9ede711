import { isIP } from "node:net";
import { type ChannelHandle, isLoopback } from "@millrace/sdk";
import type { Server } from "./options.ts";

export interface Route {
  /** The address that has been checked. */
  host: string;
  port: number;
  secure: boolean;
  starttls: boolean;
  /** The name that the certificate must have. */
  servername: string | undefined;
}

/** Where and how to connect. Nothing goes over a network in clear unless the definition says so. */
export async function routeTo(server: Server, port: number, { address }: ChannelHandle): Promise<Route> {
  const host = await address(server.host, port);
  const secure = server.secure ?? (port === 993 || port === 465);
  const starttls = !secure && (server.starttls ?? (server.ca !== undefined || !isLoopback(host)));
  return { host, port, secure, starttls, servername: isIP(server.host) ? undefined : server.host };
}
