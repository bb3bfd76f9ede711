import type { Page } from "@millrace/sdk/api";
import { z } from "zod";
import { integerParameter } from "./route.ts";

export const Limit = integerParameter(z.int().min(1).max(1000)).describe("The most items on a page");

export const cursorLike = (pattern: RegExp): z.ZodString =>
  z.string().regex(pattern, "must be the `next` of the page before").describe("The `next` of the page before");

export const Paging = z.strictObject({
  limit: Limit.default(50),
  cursor: cursorLike(/^\d{1,15}$/)
    .transform(Number)
    .optional(),
});

/** For lists that are short, and usually wanted whole. */
export const ShortPaging = Paging.extend({ limit: Limit.default(1000) });

export const pageSchema = (item: z.ZodType): z.ZodType =>
  z.object({ items: z.array(item), next: z.string().nullable() });

/** From rows that were fetched with one more than the limit, to know whether any follow. */
export function keysetPage<Row, Item>(
  rows: Row[],
  limit: number,
  keyOf: (row: Row) => number,
  view: (row: Row) => Item,
): Page<Item> {
  const shown = rows.slice(0, limit);
  return { items: shown.map(view), next: rows.length > limit ? String(keyOf(shown.at(-1) as Row)) : null };
}

export function slicePage<Item>(all: Item[], { limit, cursor = 0 }: z.output<typeof Paging>): Page<Item> {
  return {
    items: all.slice(cursor, cursor + limit),
    next: cursor + limit < all.length ? String(cursor + limit) : null,
  };
}
