import type { Calls, Store } from "../../store/store.ts";
import { appendAudit, listAudit } from "./audit/queries.ts";
import { createToken, deleteToken, findToken, listTokens, replaceTokenHash } from "./tokens/queries.ts";

export const accessOperations = {
  reads: { findToken, listTokens, listAudit },
  writes: { createToken, replaceTokenHash, deleteToken, appendAudit },
};

export type AccessStore = Store & Calls<typeof accessOperations.reads & typeof accessOperations.writes>;
