import mitt, { type Emitter } from "mitt";
import type { NewJob } from "../store/jobs/enqueue.ts";
import type { Ending } from "../store/jobs/finish.ts";
import type { Notice } from "../store/records.ts";

type Notices = { [Type in Notice["type"]]: Extract<Notice, { type: Type }> };

/** Plugins have a new configuration, or new code. */
export interface Outdated {
  plugins: string[];
  /** Every thread is outdated, and not only those that have set one of them up. */
  everywhere: boolean;
}

/** Events inform and wake. Nothing's correctness depends on one: `poll` makes every part look for itself. */
export type Events = Notices & {
  poll: undefined;
  /** This node now goes by the new version of a definition. */
  "definition-live": { kind: string; name: string };
  /** The plugins that this node can run have changed. */
  "plugins-changed": undefined;
  "plugins-outdated": Outdated;
  /** Claims that ended on this node. */
  attempts: Ending[];
  /** This node's lease was renewed, or has run out. */
  lease: { held: boolean };
  /** This node was told to claim no more jobs, or to go on. */
  draining: boolean;
  /** The job is on its way to the store, which may yet refuse it. */
  enqueuing: NewJob;
  /** See `Hold`. */
  hold: boolean;
  /** See `Pacing`. */
  pace: undefined;
};

export type EventBus = Emitter<Events>;

export const createEventBus = (): EventBus => mitt<Events>();
