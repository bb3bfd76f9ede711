import type { Calls, Store } from "../../store/store.ts";
import { appendAudit, listAudit } from "./audit/queries.ts";
import { createSession, deleteSession, findSession } from "./sessions/queries.ts";
import { chargeGuess, refundGuess, waitToGuess } from "./sign-in/queries.ts";
import { createToken, deleteToken, findToken, listTokens, replaceTokenHash } from "./tokens/queries.ts";
import { changeUser, createUser, deleteUser, findUser, findUserByIdentity, listUsers } from "./users/queries.ts";

export const accessOperations = {
  reads: { findToken, listTokens, findUser, findUserByIdentity, listUsers, findSession, waitToGuess, listAudit },
  writes: {
    createToken,
    replaceTokenHash,
    deleteToken,
    createUser,
    changeUser,
    deleteUser,
    createSession,
    deleteSession,
    chargeGuess,
    refundGuess,
    appendAudit,
  },
};

export type AccessStore = Store & Calls<typeof accessOperations.reads & typeof accessOperations.writes>;
