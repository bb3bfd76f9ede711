import type { Calls, Store } from "../../store/store.ts";
import { countOpenAlerts, dismissAlert, dropOldAlerts, getAlert, listAlerts, oldAlerts } from "./queries.ts";
import { alertChanges, findAlertByKey, raiseAlert, resolveAlert, settleAlerts, unresolvedAlerts } from "./raise.ts";

export { linkTo } from "./link.ts";
export * from "./raise.ts";
export * from "./schema.ts";

export const alertOperations = {
  reads: { getAlert, listAlerts, countOpenAlerts, findAlertByKey, unresolvedAlerts, alertChanges, oldAlerts },
  writes: { raiseAlert, resolveAlert, settleAlerts, dismissAlert, dropOldAlerts },
};

export type AlertStore = Store & Calls<typeof alertOperations.reads & typeof alertOperations.writes>;
