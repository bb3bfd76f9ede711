import type { Kernel } from "../kernel/kernel.ts";
import type { LogFile } from "../log-file.ts";
import type { Gate } from "../routing/gate.ts";
import { createTransactionLog } from "./access/index.ts";
import { createAlerts } from "./alerts/index.ts";
import { createDeferred } from "./deferred/index.ts";
import type { Feature } from "./feature.ts";
import { createFiles } from "./files/index.ts";
import { createFlows } from "./flows/index.ts";
import { createMail } from "./mail/index.ts";
import { createOversight } from "./oversight/index.ts";
import { createOverview } from "./overview/index.ts";
import { createProfiles } from "./profiles/index.ts";
import { createRules } from "./rules/index.ts";
import { createServices } from "./services/index.ts";
import { createThrottle } from "./throttle/index.ts";

export interface Surroundings {
  gate: Gate;
  logFile: LogFile;
  /** Where browsers reach the node, for links in mail. */
  site(): string;
  /** Absent on PostgreSQL, which keeps blobs as rows. */
  blobFolder?: string;
  /** Megabytes, for one input of a profile. */
  maxInput: number;
}

/** Each is created after those that it uses, and their kinds of definition are applied in the same order. */
export async function createFeatures(kernel: Kernel, surroundings: Surroundings): Promise<Feature[]> {
  const { gate, logFile, site, blobFolder, maxInput } = surroundings;
  const alerts = createAlerts(kernel);
  const services = createServices(kernel, logFile);
  const throttle = await createThrottle(kernel, gate, alerts);
  const deferred = createDeferred(kernel, services);
  const mail = createMail(kernel, services);
  const oversight = createOversight(kernel, services, site);
  const seals = createTransactionLog(kernel, services);
  const overview = createOverview(kernel);
  const flows = await createFlows(kernel);
  services.retain(flows.retention);
  const profiles = await createProfiles(kernel, { services, deferred, blobFolder, maxInput });
  const files = createFiles(kernel);
  services.retain(files.retention);
  const rules = await createRules(kernel, { tasks: [flows.task, profiles.task], sections: [files.section] });
  services.retain(rules.retention);
  oversight.expect(rules.expectations);
  await services.load();
  return [
    services,
    throttle,
    mail,
    deferred,
    oversight,
    seals,
    overview,
    flows,
    profiles,
    rules,
    files.servedWith(rules),
  ];
}
