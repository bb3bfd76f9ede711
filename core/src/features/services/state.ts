import type { ServiceState } from "@millrace/sdk/api";

/** What the operators want of a service, through its own switches and those above it. */
export type Wish = "run" | "stop" | "disable";

export interface Facts {
  wish: Wish;
  cycle: "none" | "answering" | "unresponsive";
  /** Its time has passed, and no node has started it. */
  overdue: boolean;
}

const AT_REST: Record<Wish, ServiceState> = { run: "waiting-to-run", stop: "stopped", disable: "disabled" };

/** The one change that the facts call for, or the same state. */
export function nextState(state: ServiceState, { wish, cycle, overdue }: Facts): ServiceState {
  switch (state) {
    case "waiting-to-run":
    case "not-running":
      if (cycle !== "none") return "running";
      if (wish !== "run") return AT_REST[wish];
      return overdue ? "not-running" : state;
    case "running":
      if (cycle === "unresponsive") return "not-responding";
      if (wish !== "run") return "waiting-to-stop";
      return cycle === "none" ? "waiting-to-run" : state;
    case "waiting-to-stop":
      if (cycle === "none") return wish === "disable" ? "disabled" : "stopped";
      return cycle === "unresponsive" ? "not-responding" : state;
    case "stopped":
      return cycle === "none" ? AT_REST[wish] : "waiting-to-run";
    case "disabled":
      return cycle === "none" && wish === "disable" ? state : "waiting-to-run";
    case "not-responding":
      if (cycle === "none") return AT_REST[wish];
      if (cycle === "unresponsive") return state;
      return wish === "run" ? "running" : "waiting-to-stop";
  }
}

/** Where the changes lead while the facts stay as they are. */
export function settledState(state: ServiceState, facts: Facts): ServiceState {
  const next = nextState(state, facts);
  return next === state ? state : settledState(next, facts);
}
