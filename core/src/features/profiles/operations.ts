import { CHUNK } from "../../blobs/shelf.ts";
import {
  deleteBlobs,
  discardDrafts,
  draftBlob,
  dueBlobs,
  extendBlob,
  findBlob,
  findBlobChunk,
} from "../../store/blobs/queries.ts";
import type { Calls, MergedCalls, Store } from "../../store/store.ts";
import {
  countIndexWork,
  deleteSomeEntries,
  indexEarlier,
  indexStanding,
  nextIndexWork,
  rebuildIndex,
  setEncoding,
  weightOfEntries,
  writeEntries,
} from "./fulltext/work.ts";
import { CONVERT, PROFILES, STARTERS } from "./protocol.ts";
import { expireBackups, hasExpiredBackups } from "./store/expire.ts";
import { findBackups, getProfileJobs, indexedTexts, profileStandings } from "./store/find.ts";
import { keepConversions, loadInputs, saveConverted, saveDelivered } from "./store/progress.ts";
import { findCursor, receiveInputs, saveCursor, weightOfArrival } from "./store/receive.ts";
import { rerunInputs, rerunInTurn, weightOfReruns } from "./store/restart.ts";
import { slowProfileJobs, warnOfSlowJobs } from "./store/slow.ts";
import { adoptProfileJobs, watchStarters } from "./store/starters.ts";
import { watchProfileJobs } from "./store/watch.ts";

export const profileOperations = {
  reads: {
    ...{ findBlob, findBlobChunk, dueBlobs },
    ...{ getProfileJobs, findBackups, profileStandings, findCursor, hasExpiredBackups, slowProfileJobs },
    ...{ indexedTexts, nextIndexWork, indexStanding, countIndexWork },
  },
  writes: {
    ...{ draftBlob, extendBlob, discardDrafts, deleteBlobs },
    ...{ saveConverted, saveDelivered, saveCursor, rerunInputs, rerunInTurn, expireBackups, warnOfSlowJobs },
    adoptProfileJobs,
    ...{ writeEntries, deleteSomeEntries, rebuildIndex, indexEarlier, setEncoding },
  },
  mergedWrites: { receiveInput: receiveInputs },
  weights: {
    receiveInput: weightOfArrival,
    extendBlob: () => CHUNK,
    rerunInputs: weightOfReruns,
    rerunInTurn: weightOfReruns,
    writeEntries: weightOfEntries,
  },
  loaders: { [CONVERT]: loadInputs },
  effects: { [PROFILES]: async (...args: Parameters<typeof keepConversions>) => void (await keepConversions(...args)) },
  watchers: { [PROFILES]: watchProfileJobs, [STARTERS]: watchStarters },
};

type Own = typeof profileOperations;
export type ProfileStore = Store & Calls<Own["reads"] & Own["writes"]> & MergedCalls<Own["mergedWrites"]>;
