import type { RuleView } from "@millrace/sdk/api";

/** What is wrong with a rule now, in the node's words. */
export const faultsOfRule = ({ status }: RuleView): string[] => [status.error ?? [], status.warnings].flat();

export const hasTrouble = (rule: RuleView): boolean =>
  faultsOfRule(rule).length > 0 || rule.status.lastRun?.state === "broken";

/** What its task starts. */
export function taskOf({ spec: { task } }: RuleView): { kind: "activity" | "flow" | "profile"; name: string } {
  const kind = (["flow", "profile"] as const).find((field) => field in task) ?? "activity";
  return { kind, name: String(task[kind]) };
}
