import { stringifyJson } from "@millrace/sdk/json";
import { scheduleWarnings } from "./schedule/warnings.ts";
import type { RuleSpec } from "./spec.ts";

/** What a rule may say, and seldom means. */
export function ruleWarnings({ schedule, task }: RuleSpec): string[] {
  const warnings = scheduleWarnings(schedule);
  if (/\$\{cycleDate[:}]/.test(stringifyJson(task)))
    warnings.push(
      `In its task, \${cycleDate} is passed on as that text: only \`files\` fills it in. Write "=cycleDate".`,
    );
  return warnings;
}
