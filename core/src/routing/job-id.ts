import type { Context } from "hono";
import { noSuchJob } from "../kernel/jobs/jobs.ts";
import { quote } from "../kernel/refusal.ts";

export function jobIdOf(c: Context): number {
  const id = c.req.param("id") as string;
  if (!/^[1-9]\d{0,14}$/.test(id)) throw noSuchJob(quote(id));
  return Number(id);
}
