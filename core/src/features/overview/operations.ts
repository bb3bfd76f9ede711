import type { Calls, Store } from "../../store/store.ts";
import { countMatching, findBacklogs, listBroken } from "./queries.ts";

export const overviewOperations = { reads: { findBacklogs, countMatching, listBroken }, writes: {} };

export type OverviewStore = Store & Calls<typeof overviewOperations.reads>;
