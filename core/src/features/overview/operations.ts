import type { Calls, Store } from "../../store/store.ts";
import { countByState, findBacklogs, listBroken } from "./queries.ts";

export const overviewOperations = { reads: { findBacklogs, countByState, listBroken }, writes: {} };

export type OverviewStore = Store & Calls<typeof overviewOperations.reads>;
