import { useEffect, useState } from "preact/hooks";
import { type Query, queryString } from "../api/client.ts";

/** What a page is given of `#/queues/invoices/edit?a=1`: the path below its own, `["invoices", "edit"]`, and the query. */
export interface Route {
  path: string[];
  query: Record<string, string | undefined>;
}

/** In the place of a definition's name, none of which begins so. */
export const NEW = "_new";

/** Likewise, below the profiles. */
export const BACKUPS = "_backups";

/** `link("queues", name, { tab: "errors" })`. Routes live in the fragment, so the node serves one file for all. */
export function link(...parts: (string | Query)[]): string {
  const path = parts.filter((part) => typeof part === "string").map(encodeURIComponent);
  return `#/${path.join("/")}${queryString(parts.find((part) => typeof part === "object") ?? {})}`;
}

export function parseRoute(fragment: string): Route {
  const [, path = "", search] = /^#?\/?([^?]*)\??(.*)$/s.exec(fragment) ?? [];
  // Unlike decodeURIComponent, this takes a stray "%" as it stands.
  const decode = (part: string): string =>
    new URLSearchParams(`_=${part.replace(/[+&]/g, encodeURIComponent)}`).get("_") ?? "";
  // Dots alone would lead out of an API path that a name is put into, however they are encoded.
  const parts = path
    .split("/")
    .map(decode)
    .filter((part) => !/^\.{0,2}$/.test(part));
  return { path: parts, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function useRoute(): Route {
  const [fragment, setFragment] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setFragment(location.hash);
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return parseRoute(fragment);
}
