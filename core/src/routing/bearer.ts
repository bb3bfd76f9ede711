import type { Context } from "hono";
import { auth } from "hono/utils/basic-auth";
import { Refusal } from "../kernel/refusal.ts";

const BASIC_PASSWORD = "basicPassword";

export const bearerOf = (c: Context): string | undefined =>
  /^bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? c.get(BASIC_PASSWORD);

/** Refuses a request that brings no token, and from here on takes a Basic password for one. */
export function requireToken(c: Context): void {
  if (bearerOf(c) === undefined) c.set(BASIC_PASSWORD, auth(c.req.raw)?.password);
  if (bearerOf(c) === undefined)
    throw new Refusal("unauthorized", "send a token, as `Authorization: Bearer <token>` or as the Basic password");
}
