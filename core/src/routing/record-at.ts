import type { Context } from "hono";
import { quote, Refusal } from "../kernel/refusal.ts";

/** The record that the path's `{id}` names, or a 404. */
export async function recordAt<Row>(
  c: Context,
  what: string,
  find: (id: number) => Promise<Row | undefined>,
): Promise<Row> {
  const id = c.req.param("id") as string;
  const found = /^[1-9]\d{0,14}$/.test(id) && (await find(Number(id)));
  if (found) return found;
  throw new Refusal("not-found", `there is no ${what} ${quote(id)}. Check its id: old ones are removed.`);
}
