import { isIP } from "node:net";
import type { HostRule } from "../../runner/messages.ts";

const RANGE = /^([^/%]+)\/(\d{1,3})$/;
const HOST = /^(\*|\[[\da-f:.]+\]|(?:\*\.)?[^\s\p{C}*:/\\?#@%[\]]+)(?::(\d{1,5}))?$/iu;

/** Reads an entry of `hosts`, and spells its host as a URL would. Nothing if it is not one. */
export function parseHostRule(text: string): HostRule | undefined {
  const [, base = "", bits] = RANGE.exec(text) ?? [];
  if (bits !== undefined) {
    const version = isIP(base);
    if (version === 0 || Number(bits) > (version === 4 ? 32 : 128)) return undefined;
    return { address: asInUrl(version === 6 ? `[${base}]` : base) as string, bits: Number(bits) };
  }

  const [, given, digits] = HOST.exec(isIP(text) === 6 ? `[${text}]` : text) ?? [];
  const port = digits === undefined ? undefined : Number(digits);
  if (given === undefined || port === 0 || (port ?? 0) > 65_535) return undefined;
  if (given === "*") return { name: "*", port };
  const wild = given.startsWith("*.");
  const host = asInUrl(wild ? given.slice(2) : given);
  if (!host) return undefined;
  if (!isIP(host)) return { name: wild ? `*.${host}` : host, port };
  // A URL reads "10.1" as 10.0.0.1 and "010.0.0.1" as 8.0.0.1, which is hardly what an admin meant.
  return !wild && isIP(given.replace(/^\[|\]$/g, "")) ? { address: host, port } : undefined;
}

function asInUrl(host: string): string | undefined {
  const url = `http://${host}`;
  return URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$|\.$/g, "") : undefined;
}
