import { Definitions } from "../../kernel/definitions/definitions.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { Feature } from "../feature.ts";
import type { Expectation } from "../oversight/index.ts";
import type { RetentionStep } from "../services/index.ts";
import { activityTask } from "./activity-task.ts";
import { Calendars } from "./calendars/calendars.ts";
import { calendarRoutes } from "./calendars/routes.ts";
import { Engine } from "./engine/engine.ts";
import { Launcher } from "./engine/launcher.ts";
import { Planner } from "./engine/planner.ts";
import { ruleKind } from "./kind.ts";
import type { RuleStore } from "./operations.ts";
import type { RuleParts } from "./parts.ts";
import { occurrenceRetention } from "./retention.ts";
import { ruleRoutes } from "./routes.ts";
import { Zone } from "./schedule/zone.ts";
import type { Seams } from "./seams.ts";
import type { RuleSpec } from "./spec.ts";
import { expectations } from "./views/expectations.ts";

export { dateText } from "./schedule/days.ts";
export { sinceMidnight, TimeOfDay } from "./schedule/fields.ts";
export type { Asking, Launch, Section, SectionReport, Start, TaskKind } from "./seams.ts";
export type { Rule, RuleSpec } from "./spec.ts";

export interface Rules extends Feature {
  definitions: Definitions<RuleSpec>;
  /** The enabled rules that have an `expectSuccessEvery`. */
  expectations(): Promise<Expectation[]>;
  retention: RetentionStep;
  /** In days since 1970. Without a zone, in that of the settings. */
  today(timeZone?: string): number;
}

/** Rules and their calendars. A rule may name the definitions of every kind that is registered before this is called. */
export async function createRules(kernel: Kernel, { tasks = [], sections = [] }: Seams = {}): Promise<Rules> {
  const store = kernel.store as RuleStore;
  const seams = { tasks: [activityTask(kernel), ...tasks], sections };
  const usersOf = (calendar: string): string[] =>
    rules.all().flatMap(({ name, spec }) => (spec.calendars.includes(calendar) ? [name] : []));
  const calendars = new Calendars(kernel, usersOf);
  const planner = new Planner(kernel, calendars);
  const rules: Definitions<RuleSpec> = new Definitions(
    kernel,
    ruleKind(kernel, seams, planner, (name) => rules.find(name)?.spec),
  );
  await Promise.all([calendars.definitions.load(), rules.load()]);
  kernel.definitions.push(calendars.definitions as Definitions, rules as Definitions);

  const parts: RuleParts = { kernel, store, rules, seams, planner, launcher: new Launcher(kernel, seams) };
  const engine = new Engine(parts);
  return {
    routes: [...ruleRoutes(parts, engine), ...calendarRoutes(calendars, usersOf, kernel.clock)],
    start: () => engine.start(),
    stop: () => engine.stop(),
    definitions: rules,
    expectations: () => expectations(parts),
    retention: occurrenceRetention(parts),
    today: (timeZone) => Zone.named(planner.zoneOf({ timeZone })).dayOf(kernel.clock.now()),
  };
}
