import { currentSettings } from "../../../kernel/definitions/settings.ts";
import { iso } from "../../../kernel/iso.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import { Refusal } from "../../../kernel/refusal.ts";
import type { Calendars } from "../calendars/calendars.ts";
import { type Timetable, timetableOf } from "../schedule/timetable.ts";
import type { ruleSettings } from "../settings.ts";
import type { Rule, RuleSpec } from "../spec.ts";
import type { Standing } from "../store/standings.ts";
import { closeAt, followEdits, type Stretch } from "./edits.ts";
import type { Source } from "./gather.ts";
import type { RuleState } from "./state.ts";

type Timed = Pick<RuleSpec, "schedule" | "timeZone" | "validFrom" | "validTo" | "calendars">;

/** A rule's state, brought up to its definition, its calendars and the settings. */
export interface Plan {
  state: RuleState;
  /** Or why it has none. */
  timetable: Timetable | Refusal;
  /** Where the occurrences that are not yet accounted for come from, oldest first. */
  sources: Source[];
  /** Another node has gone by a newer calendar or settings than this one has heard of. */
  isStale: boolean;
}

export class Planner {
  readonly #settings: Kernel["settings"];
  readonly #calendars: Calendars;
  readonly #kept = new WeakMap<RuleSpec, { key: string; timetable: Timetable }>();

  constructor({ settings }: Pick<Kernel, "settings">, calendars: Calendars) {
    this.#settings = settings;
    this.#calendars = calendars;
  }

  zoneOf({ timeZone }: Pick<Timed, "timeZone">): string {
    return timeZone ?? currentSettings<typeof ruleSettings>(this.#settings).timeZone ?? "UTC";
  }

  /** `anchor` is the default of `validFrom`. Throws a Refusal that names the field. */
  async timetable(timed: Timed, anchor: number, timeZone = this.zoneOf(timed)): Promise<Timetable> {
    const { schedule, validFrom = iso(anchor), validTo, calendars } = timed;
    return timetableOf({ schedule, timeZone, validFrom, validTo }, await this.#calendars.daysOff(calendars));
  }

  /** `rule` is the standing's latest version, and `specOf` reads an earlier one. */
  async plan(rule: Rule, standing: Standing, specOf: (text: string) => RuleSpec, now: number): Promise<Plan> {
    const { spec } = rule;
    const saved: RuleState | undefined = standing.state === null ? undefined : JSON.parse(standing.state);
    const versions = standing.versions.map(({ version, savedAt, spec: text }) => {
      return { version, savedAt, spec: version === rule.version ? spec : text === null ? null : specOf(text) };
    });
    const followed = followEdits(saved, versions, (each) => this.zoneOf(each));
    let state = followed.state as RuleState;
    const stretches = followed.stretches;

    const basis = this.#basisOf(spec);
    const isEdited = versions.length > 0;
    const isStale =
      !isEdited && basis < state.basis && spec.calendars.every((name) => this.#calendars.definitions.find(name));
    if (!isEdited && basis > state.basis) {
      const closed = closeAt(state, spec, now + 1);
      stretches.push(...closed.stretches);
      state = closed.state;
    }
    if (!isStale) state = { ...state, basis, zone: this.zoneOf(spec) };

    const timetable = await this.#current(spec, state).catch(refusalOf);
    const sources = await Promise.all(stretches.map((stretch) => this.#sourceOf(stretch)));
    if (spec.enabled && !(timetable instanceof Refusal) && state.nextAt !== null)
      sources.push([{ next: timetable.next, after: Math.max(state.cursor, state.nextAt - 1), until: now }]);
    return { state, timetable, sources: sources.flat(), isStale };
  }

  #basisOf({ timeZone, calendars }: RuleSpec): number {
    const versions = calendars.map((name) => this.#calendars.definitions.find(name)?.version ?? 0);
    return versions.reduce((sum, version) => sum + version, timeZone ? 0 : this.#settings.get("settings").version);
  }

  async #current(spec: RuleSpec, { anchor, basis, zone }: RuleState): Promise<Timetable> {
    const key = `${anchor} ${basis} ${zone}`;
    const kept = this.#kept.get(spec);
    if (kept?.key === key) return kept.timetable;
    const timetable = await this.timetable(spec, anchor, zone);
    if (basis === this.#basisOf(spec)) this.#kept.set(spec, { key, timetable });
    return timetable;
  }

  async #sourceOf({ spec, zone, anchor, after, until }: Stretch): Promise<Source[]> {
    const calendars = spec.calendars.filter((name) => this.#calendars.definitions.find(name));
    const timetable = await this.timetable({ ...spec, calendars }, anchor, zone).catch(refusalOf);
    return timetable instanceof Refusal ? [] : [{ next: timetable.next, after, until }];
  }
}

export function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  throw error;
}
