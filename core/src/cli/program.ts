import { Command } from "commander";
import root from "../../../package.json" with { type: "json" };
import { registerAlerts } from "./alerts.ts";
import { registerApply } from "./apply.ts";
import { registerAudit } from "./audit.ts";
import { registerBackups } from "./backups.ts";
import { registerCalendars } from "./calendars.ts";
import { registerCatalogue } from "./catalogue.ts";
import { registerContexts } from "./contexts.ts";
import { registerDeferred } from "./deferred.ts";
import { registerDump } from "./dump.ts";
import { registerExport } from "./export.ts";
import { registerFlows } from "./flows.ts";
import { registerImport } from "./import.ts";
import { registerInit } from "./init.ts";
import { registerJobs } from "./jobs.ts";
import { registerMail } from "./mail.ts";
import { registerNodes } from "./nodes.ts";
import { note } from "./output/terminal.ts";
import { registerPlugin } from "./plugin.ts";
import { registerPlugins } from "./plugins.ts";
import { registerProfiles } from "./profiles.ts";
import { registerProviders } from "./providers.ts";
import { registerQueues } from "./queues.ts";
import { registerRestore } from "./restore.ts";
import { registerRules } from "./rules.ts";
import { registerRun } from "./run.ts";
import { registerRuns } from "./runs.ts";
import { registerSecrets } from "./secrets.ts";
import { registerServices } from "./services.ts";
import { registerSettings } from "./settings.ts";
import { registerSignIn } from "./sign-in.ts";
import { registerStart } from "./start.ts";
import { registerThrottle } from "./throttle.ts";
import { registerTokens } from "./tokens.ts";
import { registerUsers } from "./users.ts";

// Every command's file is loaded for every command, so each imports anything heavy inside its action.
export const program = new Command("millrace")
  .description(root.description)
  .version(root.version)
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: (text) => note(text.trimEnd()) });

registerInit(program);
registerStart(program);
registerRun(program);
registerJobs(program);
registerDeferred(program);
registerQueues(program);
registerRules(program);
registerCalendars(program);
registerImport(program);
registerFlows(program);
registerRuns(program);
registerProfiles(program);
registerBackups(program);
registerContexts(program);
registerSettings(program);
registerApply(program);
registerExport(program);
registerDump(program);
registerRestore(program);
registerServices(program);
registerNodes(program);
registerAlerts(program);
registerMail(program);
registerThrottle(program);
registerPlugins(program);
registerPlugin(program);
registerCatalogue(program);
registerSecrets(program);
registerSignIn(program);
registerUsers(program);
registerTokens(program);
registerProviders(program);
registerAudit(program);
