import type { Duration } from "./duration.ts";

type Texts = string | { en?: string; cs?: string; sk?: string };

/** A service that a plugin offers. It is listed as `plugin.name`, and is disabled until someone enables it. */
export interface Service {
  /** One of the plugin's own activities, by its key. */
  activity: string;
  input?: unknown;
  title?: Texts;
  description?: Texts;
  /** The pause between cycles. Absent: it runs continuously, and should return once `job.signal` is aborted. */
  every?: Duration;
  /** With no `job.progress()` or line in its log for this long, it is not responding. */
  silentAfter?: Duration;
  /** How long it may take to stop. The default is `1m`. */
  killAfter?: Duration;
}

/**
 * Defines a service, for a plugin's `services`.
 *
 * @example
 * definePlugin({ name: "shop", activities: { sync }, services: { nightly: defineService({ activity: "sync", every: "24h" }) } });
 */
export function defineService(service: Service): Service {
  return service;
}
