import type { Context } from "hono";
import { getCookie } from "hono/cookie";
import { serialize } from "hono/utils/cookie";
import { quote, Refusal } from "../../../kernel/refusal.ts";

/** A provider sends the browser back from its own site, and a strict cookie would not come along. */
const SAME_SITE = { session: "Strict", device: "Strict", flow: "Lax" } as const;
type Cookie = keyof typeof SAME_SITE;

/** The node as a browser sees it: its address, and its cookies. */
export class Site {
  readonly publicUrl: string | undefined;

  constructor(publicUrl: string | undefined) {
    this.publicUrl = publicUrl || undefined;
  }

  /** With no slash at its end. */
  url(c: Context): string {
    return this.publicUrl ?? new URL(c.req.url).origin;
  }

  /** SameSite alone would let in a page on another port or subdomain. */
  checkOrigin(c: Context): void {
    const [given, own] = [c.req.header("origin"), new URL(this.url(c)).origin];
    if (given === own) return;
    const mend = this.publicUrl ? `Open ${this.publicUrl}.` : "Behind a proxy, start the node with --public-url.";
    throw new Refusal(
      "forbidden",
      given === undefined
        ? `this needs the header \`Origin: ${own}\`. Programs send a token instead of signing in.`
        : `the request comes from ${quote(given)}, and only pages of ${own} may send it. ${mend}`,
    );
  }

  read(c: Context, cookie: Cookie): string | undefined {
    return c.req.header("cookie") === undefined ? undefined : getCookie(c, this.#naming(c, cookie).name);
  }

  /** A value for Set-Cookie. */
  cookie(c: Context, cookie: Cookie, value: string, milliseconds: number): string {
    const { name, secure } = this.#naming(c, cookie);
    const maxAge = Math.ceil(milliseconds / 1000);
    return serialize(name, value, { path: "/", httpOnly: true, sameSite: SAME_SITE[cookie], secure, maxAge });
  }

  /** Browsers keep cookies by host alone, so the port keeps two nodes on one machine from replacing each other's. */
  #naming(c: Context, cookie: Cookie): { name: string; secure: boolean } {
    const { protocol, port } = new URL(this.url(c));
    const secure = protocol === "https:";
    return { name: `${secure ? "__Host-" : ""}millrace-${cookie}${port && `-${port}`}`, secure };
  }
}

export function withCookies(response: Response, ...cookies: string[]): Response {
  for (const cookie of cookies) response.headers.append("set-cookie", cookie);
  return response;
}
