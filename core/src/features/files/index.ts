import { coalesce } from "../../kernel/coalesce.ts";
import { DAY } from "../../kernel/days.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal } from "../../kernel/refusal.ts";
import type { Feature } from "../feature.ts";
import type { Rules, Section } from "../rules/index.ts";
import type { RetentionStep } from "../services/index.ts";
import { Disk } from "./disk/disk.ts";
import { finishSet } from "./finish.ts";
import { ANY_NODE, FINISH } from "./keys.ts";
import { Monitor } from "./monitor.ts";
import type { FileStore } from "./operations.ts";
import { reportOf } from "./report.ts";
import { fileRoutes } from "./routes.ts";
import { FilesSpec, filesOf, isDated } from "./spec.ts";

const KEPT_WHEN_GONE = 90 * DAY;
const PRUNED_IN_A_COMMIT = 1000;

export interface Files {
  section: Section;
  retention: RetentionStep;
  /** The rest of the feature, once the rules have been created with its section. */
  servedWith(rules: Rules): Feature;
}

/** The `files` section of a rule. */
export function createFiles(kernel: Kernel): Files {
  const { clock, events, log, hold } = kernel;
  const store = kernel.store as FileStore;
  const disk = new Disk(log);
  const monitor = new Monitor(kernel, disk);
  kernel.registry.builtIns.set(FINISH, finishSet(store, disk));

  const section: Section = {
    field: "files",
    schema: FilesSpec,
    check(spec) {
      if (spec.runsOn === "all")
        throw Refusal.invalid({
          field: "runsOn",
          message: 'must be "one": each set of files runs once, where it was found',
        });
      return ["files", ...monitor.watchOf(filesOf(spec) as FilesSpec, Math.floor(clock.now() / DAY)).groupNames];
    },
    differsByNode: (spec) => monitor.nodeOf(filesOf(spec) as FilesSpec) !== ANY_NODE,
    differsByCycle: (spec) => (filesOf(spec) as FilesSpec).paths.some(isDated),
    launch: (rule, asking) => monitor.look(rule, asking),
    report: async ({ name }) => reportOf(await store.fileReport(name)),
  };

  function servedWith(rules: Rules): Feature {
    const watching = new Set(rules.definitions.all().flatMap(({ name, spec }) => (filesOf(spec) ? [name] : [])));
    const edited = new Set<string>();
    const tend = coalesce(log, "look for missing files", async () => {
      for (const name of edited) {
        const spec = rules.definitions.find(name)?.spec;
        const hasFiles = spec !== undefined && filesOf(spec) !== undefined;
        if (!hasFiles || !spec.enabled) await store.closeFileCycle(name);
        if (!hasFiles) await store.abandonFiles(name).then(() => watching.delete(name));
        monitor.forget(name);
        edited.delete(name);
      }
      if (watching.size === 0 || hold.held) return;
      for (const name of await store.fileCyclesDue()) {
        const spec = rules.definitions.find(name)?.spec;
        await (spec?.enabled && filesOf(spec)?.missingIsError
          ? store.judgeFileCycle(name)
          : store.closeFileCycle(name));
      }
    });
    events.on("poll", tend);
    events.on("definition-live", ({ kind, name }) => {
      if (kind !== "rule") return;
      const spec = rules.definitions.find(name)?.spec;
      if (spec && filesOf(spec)) watching.add(name);
      if (!watching.has(name)) return;
      edited.add(name);
      void tend();
    });
    return { routes: fileRoutes(kernel, monitor, rules), stop: () => disk.close() };
  }

  const cutOff = (): number => clock.now() - KEPT_WHEN_GONE;
  const retention: RetentionStep = {
    name: "processedFiles",
    hasExpired: () => store.hasFilesGoneBefore(cutOff()),
    removeSome: () => store.pruneTakenFiles(cutOff(), PRUNED_IN_A_COMMIT),
  };
  return { section, retention, servedWith };
}
