import type { DefinitionKind } from "../../kernel/definitions/kind.ts";
import { fingerprint } from "../../kernel/fingerprint.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal, within } from "../../kernel/refusal.ts";
import type { Planner } from "./engine/planner.ts";
import type { Timetable } from "./schedule/timetable.ts";
import type { Seams, TaskKind } from "./seams.ts";
import { kindOf, type RuleSpec, ruleSchema, sectionOf } from "./spec.ts";
import { ruleWarnings } from "./warnings.ts";

const timingOf = ({ schedule, timeZone, validFrom, validTo, calendars }: RuleSpec): string =>
  fingerprint(JSON.parse(JSON.stringify({ schedule, timeZone, validFrom, validTo, calendars })));

export function ruleKind(
  { catalogue, clock }: Kernel,
  { tasks, sections }: Required<Seams>,
  planner: Planner,
  current: (name: string) => RuleSpec | undefined,
): DefinitionKind<RuleSpec> {
  return {
    name: "rule",
    schema: ruleSchema(tasks, sections),
    builtIn: {},
    prepare: (_name, { task }) => kindOf(tasks, task)?.prepare?.(task as never),
    warnings: ruleWarnings,

    check(_name, spec) {
      checkTask({ tasks, sections }, spec);
      catalogue.checkExtensions(spec.extensions);
    },

    async verify(name, spec) {
      const timetable = await planner.timetable(spec, clock.now());
      const saved = current(name);
      // A rule whose last time has passed can still be edited, and its file applied again.
      if (!saved || timingOf(saved) !== timingOf(spec)) checkCanFire(spec, timetable);
    },
  };
}

export function checkTask({ tasks, sections }: Required<Seams>, spec: RuleSpec): void {
  const later = sectionOf(sections, spec)?.check(spec) ?? [];
  within("task", () => (kindOf(tasks, spec.task) as TaskKind).check(spec.task as never, later));
}

function checkCanFire({ schedule, validFrom, validTo, calendars }: RuleSpec, timetable: Timetable): void {
  if (timetable.validTo < timetable.validFrom) {
    const message = validFrom ? "must not be before validFrom" : "has passed, so the rule can never fire";
    throw Refusal.invalid({ field: "validTo", message });
  }
  if (schedule.type === "startup" || timetable.next(timetable.validFrom - 1)) return;
  const span = `${validFrom ? "from validFrom" : "from now"} ${validTo ? "to validTo" : "on"}`;
  const cause = schedule.type === "once" ? `its time is not in the span ${span}` : `no date ${span} fits it`;
  const or = calendars.length > 0 ? ", or its calendars take out every one that does" : "";
  throw Refusal.invalid({ field: "schedule", message: `can never fire: ${cause}${or}. Check its dates.` });
}
