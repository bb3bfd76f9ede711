import type { Standing } from "../../../store/jobs/move.ts";

/** Whether a replay has left its records to another replay. */
export const isGivenUp = ({ stage, replacedBy }: Pick<Standing, "stage" | "replacedBy">): boolean =>
  stage === "cancelled" && replacedBy === null;
