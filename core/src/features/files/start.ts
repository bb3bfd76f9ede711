/** The job of a complete set. */
import { basename, dirname } from "node:path";
import { onNode } from "../../kernel/cluster/places.ts";
import type { FolderRule } from "../../runner/messages.ts";
import type { Asking, Rule, Start } from "../rules/index.ts";
import { foundOf } from "./compare.ts";
import { isLeftOver } from "./corrections.ts";
import { ANY_NODE, FILES } from "./keys.ts";
import type { CompleteSet } from "./sets.ts";
import type { NewSet } from "./store/sets.ts";
import type { SurveyOrder } from "./survey.ts";
import type { Watch } from "./watch.ts";

export function inputFiles({ fresh, siblings }: CompleteSet): { path: string; name: string; size: number }[] {
  const files = [
    ...fresh.map(({ path, name, size }) => ({ path, name, size })),
    ...siblings.map(({ at, path, size }) => ({ path: at, name: basename(path), size })),
  ];
  return files.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
}

/** Each named group on which the set's files agree. */
function parametersOf({ fresh, siblings }: CompleteSet, { groupNames }: Watch): Record<string, string> {
  const files = [...fresh, ...siblings];
  return Object.fromEntries(
    groupNames.flatMap((name) => {
      const values = new Set(
        files.flatMap(({ groups }) => (Object.hasOwn(groups, name) ? [groups[name] as string] : [])),
      );
      return values.size === 1 ? [[name, ...values]] : [];
    }),
  );
}

/** A sibling may lie in the `copyTo` of another day. */
function foldersOf({ siblings }: CompleteSet, { paths, disposal }: Watch): FolderRule[] {
  const archives = new Set(siblings.flatMap(({ at, path }) => (at === path ? [] : dirname(at))));
  if (disposal?.copyTo) archives.add(disposal.copyTo);
  return [
    ...paths.map(({ directory, access }) => ({ path: directory, write: access === "write" })),
    ...[...archives].map((path) => ({ path, write: false })),
  ];
}

/** Throws a Refusal if the rule's task does not take the set. */
export function startOf({ name, spec }: Rule, set: CompleteSet, order: SurveyOrder, { due, jobOf }: Asking): Start {
  const { watch, node, cycleDay } = order;
  const job = jobOf({
    data: { ...parametersOf(set, watch), files: inputFiles(set) },
    leftOver: set.siblings.filter(isLeftOver).map((entry) => ({ name: basename(entry.path), jobId: entry.set.jobId })),
    place: node === ANY_NODE ? undefined : onNode(node),
    folders: foldersOf(set, watch),
  });
  const value: NewSet = {
    rule: name,
    node,
    groups: set.groups,
    cycleDay,
    byHand: due.reason === "manual",
    disposal: watch.disposal,
    fresh: set.fresh.map((file) => {
      const { path, pathIndex, hash, size, stamp } = file;
      return { path, pathIndex, hash: hash as string, size, stamp, found: foundOf(file) };
    }),
    siblings: set.siblings.map(({ id }) => id),
  };
  // Each node has a line of its own, so that one that is down keeps no other's sets waiting.
  const lockKey = spec.overlap === "allow" ? job.lockKey : `files of the rule ${name}${node && ` on ${node}`}`;
  return {
    job: { ...job, lockKey, watchers: [...(job.watchers ?? []), FILES] },
    effect: { name: FILES, value },
    node: node || undefined,
  };
}
