/** Which of the files that a look has found make complete sets, and what the others are waiting for. */
import { basename } from "node:path";
import type { Groups } from "@millrace/sdk/folder";
import type { Newcomer } from "./compare.ts";
import type { Entry } from "./store/entries.ts";
import type { Watch } from "./watch.ts";

/** A processed file that can run again beside new ones. `at` is where it is now, in its folder or in `copyTo`. */
export type Sibling = Entry & { at?: string };

export interface Scene {
  watch: Watch;
  newcomers: Newcomer[];
  /** The files of the sets that the newcomers correct, by the jobs of those. */
  corrected: Map<number, Sibling[]>;
  /** Processed files that have been delivered again. */
  again: Entry[];
  cycleDay: number;
  reprocess: boolean;
  /** Whether `cycle` keeps a group from having another set just now. */
  hasHadItsRun(groups: Groups): boolean;
}

export interface CompleteSet {
  groups: Groups;
  fresh: Newcomer[];
  siblings: (Sibling & { at: string })[];
}

export interface Awaited {
  reason: "waiting-for-files" | "too-many-files" | "unreadable-file" | "unreachable-folder" | "running" | "cycle-done";
  groups: Groups;
  message: string;
}

const NAMED = 3;
export const MOST_IN_A_SET = 200_000;
/** A year and a month, or six digits in a row. */
const DATED = /\d{4}[-_.]?\d{2}/;

/**
 * New content under an old name corrects that file's set, unless it is simply the next delivery: a later cycle's, under
 * a name that has no date. That one must not run beside yesterday's files.
 */
export const corrects = ({ earlier, name, pathIndex }: Newcomer, cycleDay: number, { paths }: Watch): boolean =>
  earlier !== undefined &&
  (earlier.forgotten || earlier.set.cycleDay === cycleDay || DATED.test(name) || paths[pathIndex]?.isDated === true);

/** A link that leads out, a socket and the like are reported, and are no part of any set. */
export const isStray = ({ state, reason = "" }: Newcomer): boolean =>
  state === "faulty" && !reason.startsWith("cannot be");

/** A name that has a line break or the like is quoted, so that it cannot pass for a part of the message. */
export const shown = (name: string): string => (/[\p{C};]/u.test(name) ? JSON.stringify(name) : name);

export function listed(texts: string[], all = texts.length): string {
  return [...texts.slice(0, NAMED), ...(all > NAMED ? [`and ${all - NAMED} more`] : [])].join("; ");
}

export function formSets(scene: Scene): { sets: CompleteSet[]; awaited: Awaited[] } {
  const { keys } = scene.watch;
  const groupsOf = (file: { groups: Groups }): Groups =>
    Object.fromEntries(keys.map((key) => [key, file.groups[key] ?? ""]));
  const sortKey = (file: { groups: Groups }): string => keys.map((key) => file.groups[key]).join("\0");
  const groups = new Map<string, { newcomers: Newcomer[]; again: Entry[] }>();
  for (const file of scene.newcomers.filter((each) => !isStray(each))) {
    if (!groups.has(sortKey(file))) groups.set(sortKey(file), { newcomers: [], again: [] });
    groups.get(sortKey(file))?.newcomers.push(file);
  }
  for (const entry of scene.again) groups.get(sortKey(entry))?.again.push(entry);

  const [sets, awaited] = [[] as CompleteSet[], [] as Awaited[]];
  const order = new Intl.Collator("en", { numeric: true }).compare;
  for (const [, { newcomers, again }] of [...groups].sort(([a], [b]) => order(a, b))) {
    const values = groupsOf(newcomers[0] as Newcomer);
    const { set, lack } = formSet(scene, newcomers, again, values);
    if (set) sets.push({ groups: values, ...set });
    if (!lack) continue;
    const label = Object.entries(values).map(([key, value]) => `${key}=${shown(value)}`);
    awaited.push({
      ...lack,
      groups: values,
      message: (label.length > 0 ? `${label.join(", ")}: ` : "") + lack.message,
    });
  }
  return { sets, awaited };
}

type Lack = Pick<Awaited, "reason" | "message">;
type Formed = { set?: Omit<CompleteSet, "groups">; lack?: Lack };

function formSet(scene: Scene, newcomers: Newcomer[], again: Entry[], groups: Groups): Formed {
  const { watch, corrected, cycleDay } = scene;
  const busy = newcomers.find(({ earlier }) => earlier?.set.state === "running" || earlier?.set.state === "finishing");
  if (busy)
    return {
      lack: { reason: "running", message: `${shown(busy.name)} waits for job ${busy.earlier?.set.jobId} to be over` },
    };

  const replaced = new Set(newcomers.map(({ path }) => path));
  const corrections = scene.reprocess ? [] : newcomers.filter((file) => corrects(file, cycleDay, watch));
  const earlierSets = new Set(corrections.map(({ earlier }) => (earlier as Entry).set.jobId));
  const offered = [
    ...[...earlierSets].flatMap((id) => corrected.get(id) ?? []),
    ...again.map((entry) => ({ ...entry, at: entry.path })),
  ];
  const spare = [
    ...new Map(offered.filter(({ path }) => !replaced.has(path)).map((entry) => [entry.path, entry])).values(),
  ];

  const parts = watch.paths.map((path, index) => {
    const own = (file: { pathIndex: number }): boolean => file.pathIndex === index;
    return partOf(watch, path, newcomers.filter(own), spare.filter(own));
  });
  const lacks = parts.flatMap(({ lack }) => lack ?? []);
  const gravest = lacks.find(({ reason }) => reason !== "waiting-for-files") ?? lacks[0];
  const lack = gravest && { reason: gravest.reason, message: lacks.map(({ message }) => message).join("; ") };
  if (parts.some(({ set }) => !set)) return { lack };
  if (scene.hasHadItsRun(groups))
    return { lack: { reason: "cycle-done", message: "it has had its run in this cycle" } };
  // A file that two paths match is in the set once.
  const once = <File extends { path: string }>(files: File[]): File[] => [
    ...new Map(files.map((file) => [file.path, file])).values(),
  ];
  const fresh = once(parts.flatMap(({ set }) => set?.fresh ?? []));
  if (fresh.length === 0) return { lack };
  return { set: { fresh, siblings: once(parts.flatMap(({ set }) => set?.siblings ?? [])) }, lack };
}

/** One path's share of a set. With no count and no groups, what is ready does not wait for what is not. */
function partOf(watch: Watch, path: Watch["paths"][number], newcomers: Newcomer[], spare: Sibling[]): Formed {
  const { count } = path;
  const fresh = newcomers.filter(({ state }) => state === "ready");
  const unready = newcomers.filter(({ state }) => state !== "ready");
  const belongTogether = count !== undefined || watch.keys.length > 0;
  const wanted = newcomers.length === 0 || (belongTogether && newcomers.length < (count ?? Infinity)) ? spare : [];
  const siblings = wanted.filter((entry): entry is Sibling & { at: string } => entry.at !== undefined);
  const lost = wanted.filter(({ at }) => at === undefined);

  const where = watch.paths.length > 1 || newcomers.length === 0 ? ` ${describePath(path)}` : "";
  const [all, ready] = [newcomers.length + siblings.length, fresh.length + siblings.length];
  if (all > (count ?? MOST_IN_A_SET)) {
    const names = [...newcomers.map(({ name }) => name), ...siblings.map((entry) => basename(entry.path))];
    const message = `too many files${where}: ${all}, and a set has ${count ?? `at most ${MOST_IN_A_SET}`} (${listed(names.slice(0, 9).map(shown), all).replaceAll(";", ",")})`;
    return { lack: { reason: "too-many-files", message } };
  }

  const causes = [
    ...unready.slice(0, NAMED).map(({ name, reason }) => `${shown(name)} ${reason}`),
    ...lost.slice(0, NAMED).map((entry) => `${shown(basename(entry.path))} has gone, and there is no copy of it`),
  ];
  const reason = unready.some(({ state }) => state === "faulty") ? "unreadable-file" : "waiting-for-files";
  const said = listed(causes, unready.length + lost.length);
  const isWhole = count === undefined ? ready > 0 && (!belongTogether || unready.length === 0) : ready === count;
  if (isWhole) return { set: { fresh, siblings }, lack: unready.length > 0 ? { reason, message: said } : undefined };
  const tally = count === undefined ? (all === 0 ? `no file${where}` : "") : `${ready} of ${count} files${where}`;
  return { lack: { reason, message: [tally, said].filter(Boolean).join("; ") } };
}

export const describePath = ({ name, pattern, directory }: Watch["paths"][number]): string =>
  `${name ? `named ${shown(name)} ` : pattern ? `like ${shown(pattern)} ` : ""}in ${shown(directory)}`;
