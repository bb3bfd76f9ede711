import type { Context } from "hono";
import { z } from "zod";
import { JobFilter } from "../../kernel/jobs/filter.ts";
import { noSuchJob } from "../../kernel/jobs/jobs.ts";
import { quote } from "../../kernel/refusal.ts";

const orBlank = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((text) => (text === "" ? undefined : text), schema);

/** A form sends its blank fields too. Only a list takes them for no filter: an action would then strike every job. */
export const ListFilter = z.strictObject(
  Object.fromEntries(Object.entries(JobFilter.shape).map(([name, schema]) => [name, orBlank(schema).optional()])),
) as unknown as typeof JobFilter;

export function jobIdOf(c: Context): number {
  const id = c.req.param("id") as string;
  if (!/^[1-9]\d{0,14}$/.test(id)) throw noSuchJob(quote(id));
  return Number(id);
}
