import { tzOffset } from "@date-fns/tz/tzOffset";
import { DAY } from "../../../kernel/days.ts";
import { canonicalZone } from "../../../kernel/time-zone.ts";
import { type Day, dayOf, type Wall } from "./days.ts";

/** The offsets from UTC before and from an instant. Where the clocks do not change, they are equal. */
export interface Change {
  at: number;
  before: number;
  after: number;
}

const MOST_REMEMBERED = 2000;
const zones = new Map<string, Zone>();

/** An IANA zone, by the runtime's own database. Its clocks are taken to change at most once in three days. */
export class Zone {
  readonly name: string;
  /** Asking the runtime takes microseconds, and thousands of rules ask about the same days. */
  readonly #changes = new Map<Day, Change>();

  private constructor(name: string) {
    this.name = name;
  }

  static named(name: string): Zone {
    const key = name.toLowerCase();
    const zone = zones.get(key) ?? new Zone(canonicalZone(name));
    zones.set(key, zone);
    return zone;
  }

  /** A change that is less than a day away is always found. */
  changeNear(instant: number): Change {
    const day = dayOf(instant);
    let change = this.#changes.get(day);
    if (!change) {
      if (this.#changes.size >= MOST_REMEMBERED) this.#changes.clear();
      change = this.#findChange((day - 1) * DAY, (day + 2) * DAY);
      this.#changes.set(day, change);
    }
    return change;
  }

  wallOf(instant: number): Wall {
    const { at, before, after } = this.changeNear(instant);
    return instant + (instant < at ? before : after);
  }

  dayOf(instant: number): Day {
    return dayOf(this.wallOf(instant));
  }

  /** A time that the clocks skip is later by the gap's length, and one that they repeat is the first of the two. */
  instantOf(wall: Wall): number {
    const { at, before, after } = this.changeNear(wall);
    return wall - (wall < at + Math.max(before, after) ? before : after);
  }

  /** The last millisecond of a local day. */
  endOf(day: Day): number {
    return this.instantOf((day + 1) * DAY) - 1;
  }

  #findChange(from: number, to: number): Change {
    const offsetAt = (instant: number): number => Math.round(tzOffset(this.name, new Date(instant)) * 60_000);
    const [before, after] = [offsetAt(from), offsetAt(to)];
    if (before === after) return { at: -Infinity, before, after };
    let [early, late] = [from / 1000, to / 1000];
    while (late - early > 1) {
      const middle = Math.floor((early + late) / 2);
      if (offsetAt(middle * 1000) === before) early = middle;
      else late = middle;
    }
    return { at: late * 1000, before, after };
  }
}
