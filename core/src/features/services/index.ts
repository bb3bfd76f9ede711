import type { Language, ServiceView } from "@millrace/sdk/api";
import { currentSettings } from "../../kernel/definitions/settings.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { Feature } from "../feature.ts";
import type { ManagedService, RetentionStep, SystemService } from "./contract.ts";
import type { serviceSettings } from "./settings.ts";

export type * from "./contract.ts";

export interface Services extends Feature {
  /** Before `load`. */
  register(service: SystemService): void;
  /** Before `load`. `list` is asked anew whenever a definition or the plugins have changed. */
  manage(list: () => ManagedService[]): void;
  retain(step: RetentionStep): void;
  /** Has a system service look for work now, or at an instant. A stopped one stays stopped. */
  wake(sid: string, at?: number): void;
  /** Every service, as an admin sees it. */
  list(): Promise<ServiceView[]>;
  language(): Language;
  /** Once all features are created, and before the definition files are applied. */
  load(): Promise<void>;
}

export function createServices(kernel: Kernel): Services {
  const system: SystemService[] = [];
  const managed: (() => ManagedService[])[] = [];
  const steps: RetentionStep[] = [];
  return {
    register: (service) => void system.push(service),
    manage: (list) => void managed.push(list),
    retain: (step) => void steps.push(step),
    wake() {},
    list: async () => [],
    language: () => currentSettings<typeof serviceSettings>(kernel.settings).language,
    async load() {},
    routes: [],
  };
}
