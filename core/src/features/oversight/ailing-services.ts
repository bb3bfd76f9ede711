import type { ServiceView } from "@millrace/sdk/api";
import { milliseconds } from "../../kernel/duration.ts";
import { linkTo } from "../alerts/index.ts";
import type { NewAlert } from "../alerts/operations.ts";

const FAILURES_IN_A_ROW = 3;
const SHORTEST_GRACE = 60_000;

export const OF_SERVICES = ["service-late", "service-failing"] as const;

/** Those that should run, and have missed a whole interval or keep failing. */
export function ailingServices(services: ServiceView[], now: number): NewAlert[] {
  return services.flatMap(({ name, spec, status: { state, stoppedBy, nextRun, reason, failures, lastError } }) => {
    if (stoppedBy !== null || state === "stopped" || state === "disabled") return [];
    const alert = { key: name, subject: name, link: linkTo("services", name) };
    const grace = Math.max(milliseconds(spec.every ?? "0s"), SHORTEST_GRACE);
    const overdue = state === "waiting-to-run" && nextRun !== null && Date.parse(nextRun) + grace < now;
    const found: NewAlert[] = [];
    if (state === "not-running" || overdue)
      found.push({ ...alert, kind: "service-late", message: reason ?? undefined });
    if (failures >= FAILURES_IN_A_ROW) found.push({ ...alert, kind: "service-failing", message: lastError?.message });
    return found;
  });
}
