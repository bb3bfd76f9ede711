import type { Calls, Store } from "../../store/store.ts";
import { beginAttempt, endAttempt, hastenMails, nextMail } from "./attempts.ts";
import { addMails, cancelMail, dropOldMails, getMail, listMails, oldMails, retryMail } from "./outbox.ts";

export type { Mailbox } from "./letter.ts";
export { MAIL_SENDER } from "./names.ts";
export { addNotice, stillPending, stuckMails } from "./outbox.ts";

export const mailOperations = {
  reads: { getMail, listMails, nextMail, oldMails },
  writes: { retryMail, cancelMail, beginAttempt, endAttempt, hastenMails, dropOldMails },
  effects: { mail: addMails },
};

export type MailStore = Store & Calls<typeof mailOperations.reads & typeof mailOperations.writes>;
