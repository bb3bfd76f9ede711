/** How files, paths and groups are named in messages. */
import { listFew } from "@millrace/sdk";
import type { Groups } from "@millrace/sdk/folder";
import type { WatchPath } from "./watch.ts";

export const MOST_NAMED = 3;

/** A name that has a line break or the like is quoted, so that it cannot pass for a part of the message. */
export const shown = (name: string): string => (/[\p{C};]/u.test(name) ? JSON.stringify(name) : name);

export const listed = (texts: string[], all?: number, separator?: string): string =>
  listFew(texts, { most: MOST_NAMED, all, separator });

export function describePath({ name, pattern, directory }: WatchPath): string {
  const which = name ? `named ${shown(name)} ` : pattern ? `like ${shown(pattern)} ` : "";
  return `${which}in ${shown(directory)}`;
}

export function aboutGroup(groups: Groups, message: string): string {
  const values = Object.entries(groups).map(([key, value]) => `${key}=${shown(value)}`);
  return values.length > 0 ? `${values.join(", ")}: ${message}` : message;
}
