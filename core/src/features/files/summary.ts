import { isStray } from "./sets.ts";
import type { Lack } from "./share.ts";
import type { Survey } from "./survey.ts";
import type { Watch } from "./watch.ts";
import { describePath, listed, shown } from "./wording.ts";

export interface Summary {
  /** Null if sets were found, and nothing else is awaited. */
  reason: Lack["reason"] | null;
  sentences: string[];
  message: string;
  /** Whether a set has begun to arrive, and lacks something. */
  incomplete: boolean;
}

const GRAVEST_FIRST: Lack["reason"][] = [
  "unreachable-folder",
  "unreadable-file",
  "too-many-files",
  "error",
  "waiting-for-files",
  "running",
  "cycle-done",
];

/** What a look leaves awaited, in words. */
export function summarise({ folders, newcomers, repeats, awaited, sets }: Survey, watch: Watch): Summary {
  const unreachable = folders.flatMap(({ unreachable: fault }) => (fault ? [fault.message] : []));
  const strays = newcomers.filter(isStray).map(({ name, reason }) => `${shown(name)} ${reason}`);
  const causes: Lack[] = [
    ...[...new Set(unreachable)].map((message) => ({ reason: "unreachable-folder", message }) as const),
    ...awaited,
    ...(strays.length > 0 ? [{ reason: "unreadable-file", message: listed(strays) } as const] : []),
  ];
  if (awaited.length + sets.length + unreachable.length === 0) {
    const isOld = repeats.length > 0 || folders.some(({ known }) => known > 0);
    const wanted = watch.paths.map(
      (path) =>
        `${path.count && !path.name ? `0 of ${path.count} ` : "no "}${isOld ? "new " : ""}${path.name ? "file" : "files"} ${describePath(path)}`,
    );
    causes.push({ reason: "waiting-for-files", message: wanted.join("; ") });
  }
  const sentences = causes.map(({ message }) => message);
  return {
    reason: GRAVEST_FIRST.find((reason) => causes.some((cause) => cause.reason === reason)) ?? null,
    sentences,
    message: listed(sentences),
    incomplete: awaited.some(
      ({ reason, groups }) =>
        reason !== "running" && reason !== "cycle-done" && (sets.length === 0 || Object.keys(groups).length > 0),
    ),
  };
}
