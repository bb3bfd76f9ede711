import type { Logger } from "pino";
import type { Store } from "../store/store.ts";
import type { Clock } from "./clock.ts";
import type { EventBus } from "./events.ts";
import type { Secrets } from "./secrets/secrets.ts";

/** What every part of the kernel is given. */
export interface Parts {
  store: Store;
  events: EventBus;
  clock: Clock;
  log: Logger;
  secrets: Secrets;
}
