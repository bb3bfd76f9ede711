import { coalesce } from "../../kernel/coalesce.ts";
import { Definitions } from "../../kernel/definitions/definitions.ts";
import { currentSettings } from "../../kernel/definitions/settings.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { Deferred } from "../deferred/index.ts";
import type { Feature } from "../feature.ts";
import type { TaskKind } from "../rules/index.ts";
import type { Services } from "../services/index.ts";
import { HOUSEKEEPER } from "../services/index.ts";
import { BlobShelf } from "./blob-shelf.ts";
import { answerCalls } from "./calls.ts";
import { indexEarlierBackups } from "./fulltext/newly-indexed.ts";
import { FULLTEXT } from "./fulltext/parts.ts";
import { fulltextService } from "./fulltext/service.ts";
import { IMPORT_SERVICE, importServices } from "./imports.ts";
import { Intake } from "./intake.ts";
import { profileKind } from "./kind.ts";
import type { ProfileStore } from "./operations.ts";
import type { ProfileParts } from "./parts.ts";
import { CONVERT, IMPORT, START, TRY } from "./protocol.ts";
import { Restarts } from "./restarts.ts";
import { backupRoutes, restartAction } from "./routes/backups.ts";
import { hookRoute } from "./routes/hook.ts";
import { profileJobRoutes } from "./routes/jobs.ts";
import { profileRoutes } from "./routes/profiles.ts";
import { tryRoutes } from "./routes/try.ts";
import type { ProfileSettings, profileSettings } from "./settings.ts";
import type { ProfileSpec } from "./spec.ts";
import { profileTask } from "./task.ts";

/** Receivers mostly wait. */
const IMPORTS_IN_A_THREAD = 1000;

export interface ProfileSetup {
  services: Services;
  deferred: Deferred;
  /** Absent where large blobs lie in the database. */
  blobFolder?: string;
  /** Megabytes. */
  maxInput: number;
}

export interface Profiles extends Feature {
  task: TaskKind;
}

export async function createProfiles(kernel: Kernel, setup: ProfileSetup): Promise<Profiles> {
  const { services, deferred, blobFolder, maxInput } = setup;
  const store = kernel.store as ProfileStore;
  const kind = profileKind(kernel, (name) => profiles.find(name)?.spec);
  const profiles: Definitions<ProfileSpec> = new Definitions(kernel, kind);
  await profiles.load();
  kernel.definitions.push(profiles as Definitions);

  const shelf = new BlobShelf(store, blobFolder, () => services.wake(HOUSEKEEPER));
  if (!kernel.identity.shared) await shelf.discard();
  const settings = (): ProfileSettings => {
    const { backupDays, logDays, environment } = currentSettings<typeof profileSettings>(kernel.settings);
    return { backupDays, logDays, environment };
  };
  const intake = new Intake(kernel);
  const parts: ProfileParts = { kernel, store, profiles, shelf, intake, settings, mostBytes: maxInput * 2 ** 20 };
  const restarts = new Restarts(parts);

  answerCalls(parts);
  indexEarlierBackups(parts);
  for (const activity of [CONVERT, TRY, START]) kernel.plugins.offerOwn(activity);
  kernel.plugins.offerOwn(IMPORT, IMPORTS_IN_A_THREAD);
  deferred.offer("restart", restartAction(parts, restarts));
  services.register(fulltextService(store, shelf));
  services.register(IMPORT_SERVICE);
  services.manage(() => importServices(parts));
  services.retain({
    name: "backups",
    hasExpired: () => store.hasExpiredBackups(settings()),
    removeSome: () => store.expireBackups(settings()),
  });
  services.retain(shelf.sweep);

  const warn = coalesce(kernel.log, "look for slow jobs of profiles", async () => {
    if (!profiles.all().some(({ spec }) => spec.limits.warnAfter)) return;
    const slow = await store.slowProfileJobs();
    if (slow.length > 0) await store.warnOfSlowJobs(slow);
  });
  let timer: NodeJS.Timeout | undefined;

  return {
    task: profileTask(parts) as TaskKind,
    dumping: (over) => shelf.keepFilesUntil(over),
    routes: [
      hookRoute(parts),
      ...profileRoutes(parts),
      ...tryRoutes(parts),
      ...backupRoutes(parts, restarts),
      ...profileJobRoutes(parts, restarts),
    ],
    start() {
      timer = setInterval(warn, 500).unref();
      services.wake(FULLTEXT);
    },
    stop() {
      clearInterval(timer);
      return warn();
    },
  };
}
