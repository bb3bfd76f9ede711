import type { Definitions } from "../../kernel/definitions/definitions.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { Launcher } from "./engine/launcher.ts";
import type { Plan, Planner } from "./engine/planner.ts";
import type { RuleStore } from "./operations.ts";
import type { Seams } from "./seams.ts";
import type { Rule, RuleSpec } from "./spec.ts";
import type { Standing } from "./store/standings.ts";

/** What the engine and the routes are made of. */
export interface RuleParts {
  kernel: Kernel;
  store: RuleStore;
  rules: Definitions<RuleSpec>;
  seams: Required<Seams>;
  planner: Planner;
  launcher: Launcher;
}

/** A rule as it is at `now`. */
export interface Situation extends Plan {
  rule: Rule;
  standing: Standing;
  now: number;
}

/** Nothing if the rule is deleted, or was saved again since its standing was read. */
export async function situationOf(
  { rules, planner }: RuleParts,
  standing: Standing,
  now: number,
): Promise<Situation | undefined> {
  const { name, latestVersion } = standing;
  if (rules.find(name)?.version !== latestVersion) await rules.latest(name);
  const rule = rules.find(name);
  if (rule?.version !== latestVersion) return undefined;
  const plan = await planner.plan(rule, standing, (text) => rules.kind.schema.parse(JSON.parse(text)), now);
  return { ...plan, rule, standing, now };
}

/** Throws a Refusal if there is no such rule. */
export async function situationNamed(parts: RuleParts, name: string): Promise<Situation> {
  for (;;) {
    parts.rules.get(name);
    const now = parts.kernel.clock.now();
    const [standing] = await parts.store.ruleStandings([name]);
    const situation = await situationOf(parts, standing as Standing, now);
    if (situation) return situation;
  }
}
