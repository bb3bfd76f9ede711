import type { JobState } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { STATE_LABELS } from "../api/job-states.ts";

export function StateBadge({ state }: { state: JobState }): VNode {
  return <span class={`badge ${state}`}>{STATE_LABELS[state]}</span>;
}
