/** One path's share of a set. */
import { basename } from "node:path";
import type { Newcomer } from "./compare.ts";
import type { Sibling } from "./corrections.ts";
import type { Watch, WatchPath } from "./watch.ts";
import { describePath, listed, MOST_NAMED, shown } from "./wording.ts";

const MOST_IN_A_SET = 200_000;

export interface Members {
  fresh: Newcomer[];
  siblings: (Sibling & { at: string })[];
}

export interface Lack {
  reason:
    | "unreachable-folder"
    | "unreadable-file"
    | "too-many-files"
    | "error"
    | "waiting-for-files"
    | "running"
    | "cycle-done";
  message: string;
}

/** With no count and no groups, what is ready does not wait for what is not, so there may be both. */
export interface Formed {
  members?: Members;
  lack?: Lack;
}

export function shareOf(watch: Watch, path: WatchPath, newcomers: Newcomer[], spare: Sibling[]): Formed {
  const { count } = path;
  const belongTogether = count !== undefined || watch.keys.length > 0;
  const isShort = newcomers.length === 0 || (belongTogether && newcomers.length < (count ?? Infinity));
  const wanted = isShort ? spare : count === undefined ? spare.filter(({ comesAlong }) => comesAlong) : [];
  const siblings = wanted.filter((entry): entry is Members["siblings"][number] => entry.at !== undefined);

  const where = watch.paths.length > 1 || newcomers.length === 0 ? ` ${describePath(path)}` : "";
  const all = newcomers.length + siblings.length;
  if (all > (count ?? MOST_IN_A_SET)) {
    const names = [...newcomers, ...siblings].slice(0, MOST_NAMED).map(nameOf);
    const allowed = count ?? `at most ${MOST_IN_A_SET}`;
    const message = `too many files${where}: ${all}, and a set has ${allowed} (${listed(names, all, ", ")})`;
    return { lack: { reason: "too-many-files", message } };
  }

  const fresh = newcomers.filter(({ state }) => state === "ready");
  const unready = newcomers.filter(({ state }) => state !== "ready");
  const ready = all - unready.length;
  const lost = wanted.filter(({ at }) => at === undefined);
  const { reason, message } = lackOf(unready, lost);
  const isWhole = count === undefined ? ready > 0 && (!belongTogether || unready.length === 0) : ready === count;
  if (isWhole) return { members: { fresh, siblings }, lack: unready.length > 0 ? { reason, message } : undefined };
  const tally = count !== undefined ? `${ready} of ${count} files${where}` : all === 0 ? `no file${where}` : "";
  return { lack: { reason, message: [tally, message].filter(Boolean).join("; ") } };
}

const nameOf = ({ path }: { path: string }): string => shown(basename(path));

function lackOf(unready: Newcomer[], lost: Sibling[]): Lack {
  const causes = [
    ...unready.slice(0, MOST_NAMED).map((file) => `${nameOf(file)} ${file.reason}`),
    ...lost.slice(0, MOST_NAMED).map((entry) => `${nameOf(entry)} has gone, and there is no copy of it`),
  ];
  return {
    reason: unready.some(({ state }) => state === "faulty") ? "unreadable-file" : "waiting-for-files",
    message: listed(causes, unready.length + lost.length),
  };
}
