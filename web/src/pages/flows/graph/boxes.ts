import type { StepState, StepView } from "@millrace/sdk/api";
import { isFields } from "@millrace/sdk/json";
import { STATE_LABELS, type Tone } from "../../../api/job-states.ts";
import { t } from "../texts.ts";

/** A step as the graph draws it. Only one of a run has a state. */
export type Box = Pick<StepView, "name" | "after" | "activity" | "flow" | "forEach"> &
  Partial<Pick<StepView, "state" | "counts">> & { faulty?: boolean };

const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** From a definition's `steps`, which may be a draft of any shape. */
export function boxesOf(steps: unknown): Box[] {
  return Object.entries(isFields(steps) ? steps : {}).map(([name, step]) => {
    const { after, activity, flow, forEach } = Object(step);
    return {
      name,
      after: Array.isArray(after) ? after.map(String) : [],
      activity: textOf(activity),
      flow: textOf(flow),
      forEach: forEach !== undefined,
    };
  });
}

export const looksOf = (state: StepState): { tone: Tone; label: string } =>
  state === "pending" || state === "skipped"
    ? { tone: "cancelled", label: t[state] }
    : { tone: state, label: STATE_LABELS[state] };
