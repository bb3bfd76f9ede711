import type { Calls, Store } from "../../store/store.ts";
import { raiseAlert, resolveAlert, settleAlerts } from "./raise.ts";

export { linkTo } from "./link.ts";
export { raiseAlert, resolveAlert, settleAlerts };

export const alertOperations = { reads: {}, writes: { raiseAlert, resolveAlert, settleAlerts } };

export type AlertStore = Store & Calls<typeof alertOperations.reads & typeof alertOperations.writes>;
