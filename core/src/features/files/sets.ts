/** Which of the files that a look has found make complete sets, and what the others are waiting for. */
import type { Groups } from "@millrace/sdk/folder";
import type { Newcomer } from "./compare.ts";
import { type Circumstances, correctedJobs, isLeftOver, type Sibling } from "./corrections.ts";
import { type Formed, type Lack, type Members, shareOf } from "./share.ts";
import type { Entry } from "./store/entries.ts";
import type { Watch } from "./watch.ts";
import { aboutGroup, shown } from "./wording.ts";

export interface Scene extends Circumstances {
  newcomers: Newcomer[];
  /** The files of the sets that the newcomers correct, by the jobs of those. */
  corrected: Map<number, Sibling[]>;
  /** Processed files that have been delivered again. */
  again: Entry[];
  /** Whether `cycle` keeps a group from having another set just now. */
  hasHadItsRun(groups: Groups): boolean;
}

export type CompleteSet = Members & { groups: Groups };
export type Awaited = Lack & { groups: Groups };

interface Group {
  values: Groups;
  newcomers: Newcomer[];
  again: Entry[];
}

export const CYCLE_DONE: Lack = { reason: "cycle-done", message: "it has had its run in this cycle" };

/** A link that leads out, a socket and the like are reported, and are no part of any set. */
export const isStray = ({ state, reason = "" }: Newcomer): boolean =>
  state === "faulty" && !reason.startsWith("cannot be");

export const awaitedBy = (groups: Groups, { reason, message }: Lack): Awaited => ({
  groups,
  reason,
  message: aboutGroup(groups, message),
});

export function formSets(scene: Scene): { sets: CompleteSet[]; awaited: Awaited[] } {
  const [sets, awaited] = [[] as CompleteSet[], [] as Awaited[]];
  for (const group of groupsOf(scene)) {
    const { members, lack } = formSet(scene, group);
    if (members) sets.push({ groups: group.values, ...members });
    if (lack) awaited.push(awaitedBy(group.values, lack));
  }
  return { sets, awaited };
}

const groupKey = ({ keys }: Watch, { groups }: { groups: Groups }): string => keys.map((key) => groups[key]).join("\0");

/** Those that have a new file, in the order of their values. */
function groupsOf({ watch, newcomers, again }: Scene): Group[] {
  const groups = new Map<string, Group>();
  for (const file of newcomers.filter((each) => !isStray(each))) {
    const key = groupKey(watch, file);
    if (!groups.has(key)) {
      const values = Object.fromEntries(watch.keys.map((name) => [name, file.groups[name] ?? ""]));
      groups.set(key, { values, newcomers: [], again: [] });
    }
    groups.get(key)?.newcomers.push(file);
  }
  for (const entry of again) groups.get(groupKey(watch, entry))?.again.push(entry);
  const order = new Intl.Collator("en", { numeric: true }).compare;
  return [...groups].sort(([a], [b]) => order(a, b)).map(([, group]) => group);
}

function formSet(scene: Scene, group: Group): Formed {
  const { watch } = scene;
  const { newcomers } = group;
  const busy = newcomers.find(({ earlier }) => earlier?.set.state === "running" || earlier?.set.state === "finishing");
  if (busy) {
    const message = `${shown(busy.name)} waits for job ${busy.earlier?.set.jobId} to be over`;
    return { lack: { reason: "running", message } };
  }

  const spare = spareFor(scene, group);
  const shares = watch.paths.map((path, index) => {
    const own = (file: { pathIndex: number }): boolean => file.pathIndex === index;
    return shareOf(watch, path, newcomers.filter(own), spare.filter(own));
  });
  const lack = together(shares.flatMap((share) => share.lack ?? []));
  if (shares.some(({ members }) => !members)) return { lack };
  if (scene.hasHadItsRun(group.values)) return { lack: CYCLE_DONE };
  const fresh = onceEach(shares.flatMap(({ members }) => members?.fresh ?? []));
  const siblings = onceEach(shares.flatMap(({ members }) => members?.siblings ?? []));
  return { members: fresh.length > 0 ? { fresh, siblings } : undefined, lack };
}

/** The processed files that may complete a group's set. An earlier set may be of a time when the rule had no groups. */
function spareFor(scene: Scene, { values, newcomers, again }: Group): Sibling[] {
  const key = groupKey(scene.watch, { groups: values });
  const replaced = new Set(newcomers.map(({ path }) => path));
  const members = correctedJobs(newcomers, scene).flatMap((id) => scene.corrected.get(id) ?? []);
  const offered: Sibling[] = [
    ...again.map((entry) => ({ ...entry, at: entry.path })),
    ...members.map((entry) => ({ ...entry, comesAlong: isLeftOver(entry) })),
  ];
  return onceEach(offered.filter((entry) => !replaced.has(entry.path) && groupKey(scene.watch, entry) === key));
}

function together(lacks: Lack[]): Lack | undefined {
  const gravest = lacks.find(({ reason }) => reason !== "waiting-for-files") ?? lacks[0];
  return gravest && { reason: gravest.reason, message: lacks.map(({ message }) => message).join("; ") };
}

/** Two paths may match one file. */
const onceEach = <File extends { path: string }>(files: File[]): File[] => [
  ...new Map(files.map((file) => [file.path, file])).values(),
];
