import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { ClientOptions } from "./options.ts";

const DEFAULT_URL = "http://127.0.0.1:7410";

export interface Address {
  /** With no slash at its end. */
  url: string;
  token: string;
  /** Of the certificate, if the node is the working folder's own and speaks TLS. */
  fingerprint?: string;
}

/** The node to talk to: the one that the options name, or else the one that runs in the working folder. */
export function findAddress(options: ClientOptions): Address {
  const given = options.token?.trim();
  if (options.url && given) return { url: checkUrl(options.url), token: checkToken(given) };

  const local = readData("url");
  if (!options.url && !local && !given) {
    throw new Error(
      `no node is running in ${process.cwd()}. Start one with "millrace start", change to the project folder of ` +
        "one that runs, or set MILLRACE_URL and MILLRACE_TOKEN.",
    );
  }
  const url = checkUrl(options.url || local || DEFAULT_URL);
  // A folder's token goes to that folder's node and to no other address.
  const isOwn = local && checkUrl(local) === url;
  const token = given || (isOwn ? readData("admin-token") : undefined);
  if (!token) throw new Error(`there is no token for the node at ${url}. Set MILLRACE_TOKEN or pass --token.`);
  const fingerprint = isOwn && url.startsWith("https:") ? readData("tls-fingerprint") : undefined;
  return { url, token: checkToken(token), fingerprint };
}

function readData(name: string): string | undefined {
  const path = resolve("data", name);
  try {
    return readFileSync(path, "utf8").trim();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw new Error(`${path} cannot be read (${code}). Run as its owner, or set MILLRACE_URL and MILLRACE_TOKEN.`);
  }
}

function checkUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new Error(`"${text}" is not the address of a node. Write it like ${DEFAULT_URL}.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

/** Left to the runtime, the complaint might quote the token. */
function checkToken(token: string): string {
  if (/^[ -~]+$/.test(token)) return token;
  throw new Error("the token has a character that is not printable ASCII. Check MILLRACE_TOKEN or --token.");
}
