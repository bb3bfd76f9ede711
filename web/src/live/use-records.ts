import type { Page } from "@millrace/sdk/api";
import type { Query } from "../api/client.ts";
import { link } from "../shell/route.ts";
import { changed } from "./sources.ts";
import { type Loaded, useLive } from "./use-live.ts";

const PAGE_SIZE = 25;

interface Records<Item> {
  list: Loaded<Page<Item>>;
  /** For a `Pager`. */
  paging: { cursor?: string; next?: string | null; onCursor(cursor?: string): void };
}

/** A page of a feature's records, such as `/alerts`, by the `state` and the `cursor` in the address of `page`. */
export function useRecords<Item>(
  what: string,
  page: string,
  { state, cursor }: Record<string, string | undefined>,
  more: Query = {},
): Records<Item> {
  const query = { state: state === "all" ? undefined : state, cursor, limit: PAGE_SIZE, ...more };
  const list = useLive<Page<Item>>({
    key: JSON.stringify(query),
    load: (api) => api.get(`/${what}`, query),
    changedBy: changed(what),
  });
  const onCursor = (cursor?: string): void => location.assign(link(page, { state, cursor }));
  return { list, paging: { cursor, next: list.value?.next, onCursor } };
}
