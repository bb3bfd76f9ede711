import { Definitions } from "../../../kernel/definitions/definitions.ts";
import { DEFINITION_NAME } from "../../../kernel/definitions/kind.ts";
import type { Parts } from "../../../kernel/parts.ts";
import { Refusal, unknownName } from "../../../kernel/refusal.ts";
import type { DaysOff } from "../schedule/days.ts";
import { Calendar, daysOffOf } from "./calendar.ts";
import { CalendarSpec } from "./spec.ts";

const USERS_NAMED = 10;

/** The calendars' definitions, each read when its days are first asked for. */
export class Calendars {
  readonly definitions: Definitions<CalendarSpec>;
  readonly #read = new WeakMap<CalendarSpec, Promise<Calendar>>();

  /** `usersOf` gives the names of the rules that have a calendar. */
  constructor(parts: Parts, usersOf: (name: string) => string[]) {
    this.definitions = new Definitions(parts, {
      name: "calendar",
      schema: CalendarSpec,
      builtIn: {},
      verify: async (_name, spec) => void (await Calendar.of(spec)),
      async checkDelete(name) {
        const users = usersOf(name);
        if (users.length === 0) return;
        const more = users.length > USERS_NAMED ? ` and ${users.length - USERS_NAMED} more` : "";
        const named = users.slice(0, USERS_NAMED).join(", ") + more;
        throw new Refusal(
          "conflict",
          `the calendar "${name}" is used by the rules ${named}. Take it out of them first.`,
        );
      },
    });
  }

  get(name: string): Promise<Calendar> {
    const { spec } = this.definitions.get(name);
    if (!this.#read.has(spec)) this.#read.set(spec, Calendar.of(spec));
    return this.#read.get(spec) as Promise<Calendar>;
  }

  /** Throws a Refusal for the field `calendars`. */
  async daysOff(names: string[]): Promise<DaysOff> {
    for (const [index, name] of names.entries()) {
      // Another node may have saved it a moment ago.
      if (this.definitions.find(name) || (DEFINITION_NAME.test(name) && (await this.definitions.latest(name))?.spec))
        continue;
      const message = `the calendar ${unknownName(name, this.definitions.names(), "Define it first.")}`;
      throw Refusal.invalid({ field: `calendars.${index}`, message });
    }
    return daysOffOf(await Promise.all(names.map((name) => this.get(name))));
  }
}
