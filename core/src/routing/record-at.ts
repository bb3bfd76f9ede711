import type { Context } from "hono";
import { idIn, noSuchId } from "../kernel/usual-refusals.ts";

/** The record that the path's `{id}` names, or a 404. */
export async function recordAt<Row>(
  c: Context,
  what: string,
  find: (id: number) => Promise<Row | undefined>,
  gone?: string,
): Promise<Row> {
  const text = c.req.param("id") as string;
  const id = idIn(text);
  const found = id && (await find(id));
  if (found) return found;
  throw noSuchId(what, text, gone);
}
