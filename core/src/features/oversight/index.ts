import { DAY } from "../../kernel/days.ts";
import { currentSettings } from "../../kernel/definitions/settings.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { Feature } from "../feature.ts";
import type { Services } from "../services/index.ts";
import { deadlines } from "./deadlines.ts";
import type { Expectation } from "./expectations.ts";
import { startMonitor } from "./monitor.ts";
import type { OversightStore } from "./operations.ts";
import type { OversightParts } from "./parts.ts";
import { alertRoutes } from "./routes.ts";
import type { alertSettings } from "./settings.ts";
import { systemAlert } from "./system-alert.ts";
import { resolveRecoveredServices, watchdog } from "./watchdog.ts";

export type { Expectation };

const KEEP = 90 * DAY;

export interface Oversight extends Feature {
  /** Adds to what the service `deadlines` asks in each cycle. */
  expect(ask: () => Promise<Expectation[]>): void;
}

/**
 * What finds causes for alerts, and what shows and sends them. It stands apart from the records, since it needs the
 * services and mail, which raise alerts themselves. `site` is where browsers reach the node.
 */
export function createOversight(kernel: Kernel, services: Services, site: () => string): Oversight {
  const store = kernel.store as OversightStore;
  const settings: OversightParts["settings"] = () => currentSettings<typeof alertSettings>(kernel.settings).alerts;
  const parts = { kernel, store, services, settings };
  const asked: (() => Promise<Expectation[]>)[] = [];
  const expectations = async (): Promise<Expectation[]> => (await Promise.all(asked.map((ask) => ask()))).flat();
  const own = [systemAlert(parts, site), deadlines(parts, expectations)];
  for (const service of [...own, watchdog(parts)]) services.register(service);
  services.retain({
    name: "alerts",
    hasExpired: async () => (await store.oldAlerts(KEEP)).length > 0,
    removeSome: () => store.dropOldAlerts(KEEP),
  });

  let stopMonitor: (() => Promise<void>) | undefined;
  return {
    expect: (ask) => void asked.push(ask),
    routes: alertRoutes(parts),
    start() {
      stopMonitor = startMonitor(parts, () => resolveRecoveredServices(parts));
      for (const { sid } of own) services.wake(sid);
    },
    stop: () => stopMonitor?.(),
  };
}
