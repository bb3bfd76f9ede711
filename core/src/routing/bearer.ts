import type { Context } from "hono";

export const bearerOf = (c: Context): string | undefined =>
  /^bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
