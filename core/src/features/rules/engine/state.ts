import type { Occurrence } from "../schedule/occurrence.ts";
import type { Entry } from "../store/record-turns.ts";

/** An occurrence on its way to being started or passed over. */
export interface Due extends Occurrence {
  /** Why it starts, if not simply because it is time. */
  reason?: "overdue" | "queued" | "manual" | "startup";
  /** One of `run-all`'s. */
  catchesUp?: true;
  serial?: number;
  /** The occurrence before it: it may join only a row of skips that ends there. */
  follows?: number;
}

/** How far a rule has come. It is stored as JSON. */
export interface RuleState {
  /** The version of the rule that it has followed up to. */
  version: number;
  /** Rises with each change of the rule's calendars, or of the settings that it takes its zone from. */
  basis: number;
  zone: string;
  /** In place of a `validFrom`. */
  anchor: number;
  /** When it was last enabled, or first given an `expectSuccessEvery`. */
  expectedSince: number;
  /** Every occurrence up to this instant is accounted for. */
  cursor: number;
  /** The last of those. */
  lastDueAt?: number;
  /** The first one after the cursor, as it was planned. */
  nextAt: number | null;
  /** Those that wait for a run to end, oldest first. */
  held: Due[];
  /** The last entry, while more skips may join it. */
  open?: Entry;
  /** Whether anything has ever been due. */
  begun?: true;
}
