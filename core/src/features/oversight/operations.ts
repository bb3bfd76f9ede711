import type { Calls } from "../../store/store.ts";
import type { AlertStore } from "../alerts/operations.ts";
import { endCall, issueBulletin, nextBulletinAt, nextCall } from "./bulletin-queries.ts";
import { checkDeadlines, nextDeadlineLook } from "./deadline-queries.ts";
import { healthHasChanged, reviewHealth } from "./health.ts";
import { reportUnfinishedJobs, reportUnfinishedMails } from "./unfinished.ts";

export const oversightOperations = {
  reads: { healthHasChanged, nextBulletinAt, nextCall, nextDeadlineLook },
  writes: { reviewHealth, issueBulletin, endCall, checkDeadlines, reportUnfinishedJobs, reportUnfinishedMails },
};

export type OversightStore = AlertStore & Calls<typeof oversightOperations.reads & typeof oversightOperations.writes>;
