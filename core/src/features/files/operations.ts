import type { Calls, Store } from "../../store/store.ts";
import { FILES } from "./keys.ts";
import { closeFileCycle, fileCyclesDue, fileReport, judgeFileCycle, recordLook } from "./store/cycles.ts";
import {
  abandonFiles,
  entriesAtPaths,
  entriesOfSet,
  entriesSentAgain,
  forgetTakenFile,
  hasFilesGoneBefore,
  listTakenFiles,
  presentFiles,
  pruneTakenFiles,
} from "./store/entries.ts";
import { brokenSets, getFileSet, groupsOfCycle, recordDisposals, reserveSets, watchSets } from "./store/sets.ts";

export const fileOperations = {
  reads: {
    presentFiles,
    entriesAtPaths,
    entriesOfSet,
    entriesSentAgain,
    listTakenFiles,
    hasFilesGoneBefore,
    getFileSet,
    groupsOfCycle,
    brokenSets,
    fileCyclesDue,
    fileReport,
  },
  writes: {
    recordLook,
    judgeFileCycle,
    closeFileCycle,
    recordDisposals,
    forgetTakenFile,
    abandonFiles,
    pruneTakenFiles,
  },
  effects: { [FILES]: reserveSets },
  watchers: { [FILES]: watchSets },
};

export type FileStore = Store & Calls<typeof fileOperations.reads & typeof fileOperations.writes>;
