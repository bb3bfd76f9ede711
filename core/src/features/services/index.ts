import { join } from "node:path";
import type { Language, ServiceView } from "@millrace/sdk/api";
import { Definitions } from "../../kernel/definitions/definitions.ts";
import { currentSettings } from "../../kernel/definitions/settings.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { LogFile } from "../../log-file.ts";
import type { Feature } from "../feature.ts";
import { takeAdded } from "./added.ts";
import type { ManagedService, RetentionStep, SystemService } from "./contract.ts";
import { serviceKind, specOfSystem } from "./kind.ts";
import type { ServiceStore } from "./operations.ts";
import { serviceRoutes } from "./routes.ts";
import type { serviceSettings } from "./settings.ts";
import { LAUNCH, type ServiceSpec } from "./spec.ts";
import { viewsOf } from "./status.ts";
import { Supervisor } from "./supervisor.ts";
import { generalMain } from "./system/general-main.ts";
import { killer } from "./system/killer.ts";
import { logRotate } from "./system/log-rotate.ts";
import { master } from "./system/master.ts";
import { temporaryFiles } from "./system/temporary-files.ts";
import { type Service, Tree } from "./tree.ts";

export type * from "./contract.ts";
export { HOUSEKEEPER } from "./names.ts";

const LAUNCHERS_IN_A_THREAD = 1000;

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

export function createServices(kernel: Kernel, logFile: LogFile): Services {
  const { catalogue, events, registry, cycles } = kernel;
  const store = kernel.store as ServiceStore;
  const system = new Map<string, SystemService>();
  const managers: (() => ManagedService[])[] = [];
  const steps = [temporaryFiles(join(kernel.folder, "data", "tmp"))];

  let known: { tree: Tree; offers: unknown } | undefined;
  for (const event of ["definition-live", "plugins-changed"] as const)
    events.on(event, () => {
      known = undefined;
    });
  function tree(): Tree {
    const offers = catalogue.services;
    if (known?.offers !== offers) {
      const managed = managers.flatMap((list) => list());
      // The field belongs to the rules, and is there only with them.
      const { timeZone = "UTC" } = currentSettings(kernel.settings) as { timeZone?: string };
      known = { offers, tree: new Tree({ defined: definitions.all(), system, managed, offers, timeZone }) };
    }
    return known.tree;
  }

  const definitions: Definitions<ServiceSpec> = new Definitions(kernel, serviceKind(kernel, tree));
  kernel.definitions.push(definitions as Definitions);
  const supervisor = new Supervisor(kernel, tree);
  const wake = (sid: string, at?: number): void => supervisor.wake(sid, at);
  const language = (): Language => currentSettings<typeof serviceSettings>(kernel.settings).language;

  async function show(pick: () => Service[]): Promise<ServiceView[]> {
    const picked = pick();
    return picked.map(await viewsOf(kernel, tree(), language()));
  }

  function register(service: SystemService): void {
    system.set(service.sid, service);
    definitions.kind.builtIn[service.sid] = specOfSystem(service);
  }
  for (const own of [master, killer(store), logRotate(kernel, logFile, wake), generalMain(kernel, steps, wake)])
    register(own);

  kernel.plugins.offerOwn(LAUNCH, LAUNCHERS_IN_A_THREAD);
  registry.calls.set("services.launched", (job, pid: number) => {
    const cycle = cycles.find(job.id);
    if (cycle) cycle.program = pid;
    supervisor.keeper.lookNow();
  });
  registry.calls.set("services.added", (job, added) => takeAdded(kernel, job, added));
  registry.calls.set("services.done", (job) => cycles.find(job.id)?.saidDone());

  return {
    register,
    manage: (list) => void managers.push(list),
    retain: (step) => void steps.push(step),
    wake,
    list: () => show(() => tree().all),
    language,
    async load() {
      await definitions.load();
      await supervisor.load();
    },
    routes: serviceRoutes({ store, definitions, supervisor, tree }, show),
    start: () => supervisor.start(),
    stop: () => supervisor.stop(),
  };
}
