import type { z } from "zod";
import type { Caller } from "../kernel/caller.ts";
import { pageSchema, ShortPaging, slicePage } from "./paging.ts";
import { json, type Route, route, VIEWERS } from "./route.ts";

interface Listed extends Pick<Route, "path" | "id" | "summary"> {
  item: z.ZodType;
  all(caller: Caller): object[] | Promise<object[]>;
}

/** A list that is short enough to be held whole, and that any viewer may read. */
export function listRoute({ item, all, ...named }: Listed): Route {
  return route({
    ...named,
    method: "get",
    roles: VIEWERS,
    query: ShortPaging,
    answers: { 200: { description: `A page of ${named.path.slice(1)}`, schema: pageSchema(item) } },
    handle: async ({ caller, query }) => json(slicePage(await all(caller), query)),
  });
}
