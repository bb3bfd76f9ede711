import { useEffect, useState } from "preact/hooks";
import { queryString } from "../api/client.ts";
import type { JobFilter } from "../live/sources.ts";

export type JobsQuery = JobFilter & { cursor?: string };
export type AdminQuery = Record<string, string | undefined>;

/** Routes live in the address's fragment, so the node serves one file for all of them. */
export type Route =
  | { page: "overview" }
  | { page: "jobs"; query: JobsQuery }
  | { page: "job"; id: string }
  | { page: "admin"; name?: string; query: AdminQuery }
  | { page: "account" }
  | { page: "unknown" };

export const links = {
  overview: "#/",
  account: "#/account",
  jobs: (query: JobsQuery = {}): string => `#/jobs${queryString(query)}`,
  job: (id: string): string => `#/jobs/${id}`,
  admin: (name?: string, query: AdminQuery = {}): string => `#/admin${name ? `/${name}` : ""}${queryString(query)}`,
};

export function parseRoute(fragment: string): Route {
  const [path = "", search] = fragment.replace(/^#\/?/, "").split("?");
  if (path === "") return { page: "overview" };
  if (path === "account") return { page: "account" };
  if (path === "jobs") {
    const { state, queue, activity, cursor } = Object.fromEntries(new URLSearchParams(search));
    return { page: "jobs", query: { state, queue, activity, cursor } };
  }
  const [section, name] = path.split("/");
  if (section === "admin") return { page: "admin", name, query: Object.fromEntries(new URLSearchParams(search)) };
  const id = /^jobs\/([\w-]+)$/.exec(path)?.[1];
  return id ? { page: "job", id } : { page: "unknown" };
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
