import type { Context } from "hono";
import { noSuchJob } from "../kernel/jobs/jobs.ts";
import { idIn } from "../kernel/usual-refusals.ts";

export function jobIdOf(c: Context): number {
  const text = c.req.param("id") as string;
  const id = idIn(text);
  if (id === undefined) throw noSuchJob(text);
  return id;
}
