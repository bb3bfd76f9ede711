import type { Kernel } from "../../kernel/kernel.ts";
import type { AlertStore } from "./operations.ts";

export { linkTo } from "./link.ts";
export type { NewAlert } from "./raise.ts";

/** A rule that must succeed again and again. Times are in milliseconds. */
export interface Expectation {
  rule: string;
  every: number;
  /** Its last success; or, if that is later, when the rule began to be expected. */
  since: number;
  /** Nothing has gone wrong since, and its next run is due in time, so there is nothing to warn of yet. */
  onCourse?: boolean;
}

export interface Alerts {
  raise: AlertStore["raiseAlert"];
  resolve: AlertStore["resolveAlert"];
  settle: AlertStore["settleAlerts"];
  /** What the service `deadlines` asks in each cycle. Features add to it before the node starts. */
  expectations: (() => Promise<Expectation[]>)[];
}

/** The records of alerts. They depend on no other feature, so any can raise one. */
export function createAlerts(kernel: Kernel): Alerts {
  const store = kernel.store as AlertStore;
  return {
    raise: store.raiseAlert,
    resolve: store.resolveAlert,
    settle: store.settleAlerts,
    expectations: [],
  };
}
