import type { Calls, Store } from "../../store/store.ts";
import { appendAudit, listAudit } from "./audit/queries.ts";
import { addSeal, auditAfter, countAuditAfter, lastSeal, sealsAfter, spareAuditSeed } from "./audit/seals/queries.ts";
import { createSession, deleteSession, findSession } from "./sessions/queries.ts";
import { chargeGuess, refundGuess, waitToGuess } from "./sign-in/queries.ts";
import { createToken, deleteToken, findToken, listTokens, replaceTokenHash } from "./tokens/queries.ts";
import { changeUser, createUser, deleteUser, findUser, findUserByIdentity, listUsers } from "./users/queries.ts";

export const accessOperations = {
  reads: {
    findToken,
    listTokens,
    findUser,
    findUserByIdentity,
    listUsers,
    findSession,
    waitToGuess,
    listAudit,
    auditAfter,
    countAuditAfter,
    lastSeal,
    sealsAfter,
  },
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
    addSeal,
    spareAuditSeed,
  },
};

export type AccessStore = Store & Calls<typeof accessOperations.reads & typeof accessOperations.writes>;
