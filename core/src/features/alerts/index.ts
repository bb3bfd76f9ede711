import type { Kernel } from "../../kernel/kernel.ts";
import type { AlertStore } from "./operations.ts";

export { linkTo } from "./link.ts";
export type { NewAlert } from "./raise.ts";

export interface Alerts {
  raise: AlertStore["raiseAlert"];
  resolve: AlertStore["resolveAlert"];
}

/** The records of alerts. They depend on no other feature, so any can raise one. */
export function createAlerts(kernel: Kernel): Alerts {
  const store = kernel.store as AlertStore;
  return {
    raise: store.raiseAlert,
    resolve: store.resolveAlert,
  };
}
