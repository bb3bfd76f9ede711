import { basename } from "node:path";
import { onNode } from "../../kernel/cluster/places.ts";
import { currentSettings } from "../../kernel/definitions/settings.ts";
import type { JobWithTerms } from "../../kernel/jobs/terms.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { oneAtATime } from "../../kernel/one-at-a-time.ts";
import { StoreUnavailable } from "../../store/records.ts";
import { type Asking, dateText, type Launch, type Rule, type Start } from "../rules/index.ts";
import { foundOf } from "./compare.ts";
import { type Disk, DiskTimeout } from "./disk/disk.ts";
import { expectedAt, patienceOf } from "./expected.ts";
import { ANY_NODE, FILES, groupKeyOf } from "./keys.ts";
import type { FileStore } from "./operations.ts";
import type { CompleteSet } from "./sets.ts";
import type { fileSettings } from "./settings.ts";
import { type FilesSpec, filesOf } from "./spec.ts";
import type { NewSet } from "./store/sets.ts";
import { summarise } from "./summary.ts";
import { type Memory, type Survey, type SurveyOrder, Surveyor } from "./survey.ts";
import { type Watch, watchOf } from "./watch.ts";

/** The rest are taken at the next occurrence. */
const MOST_SETS_IN_A_LOOK = 10_000;

export function inputFiles({ fresh, siblings }: CompleteSet): { path: string; name: string; size: number }[] {
  const files = [
    ...fresh.map(({ path, name, size }) => ({ path, name, size })),
    ...siblings.map(({ at, path, size }) => ({ path: at, name: basename(path), size })),
  ];
  return files.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
}

/** Each named group on which the set's files agree. */
function parametersOf({ fresh, siblings }: CompleteSet, { groupNames }: Watch): Record<string, string> {
  const files = [...fresh, ...siblings];
  return Object.fromEntries(
    groupNames.flatMap((name) => {
      const values = new Set(
        files.flatMap(({ groups }) => (Object.hasOwn(groups, name) ? [groups[name] as string] : [])),
      );
      return values.size === 1 ? [[name, ...values]] : [];
    }),
  );
}

/** Looks at a rule's files at each of its occurrences, and says which jobs to start. */
export class Monitor {
  readonly surveyor: Surveyor;
  readonly #kernel: Kernel;
  readonly #store: FileStore;
  readonly #disk: Disk;
  readonly #rules = new Map<string, { memory: Memory; inTurn: ReturnType<typeof oneAtATime> }>();

  constructor(kernel: Kernel, disk: Disk) {
    this.#kernel = kernel;
    this.#store = kernel.store as FileStore;
    this.#disk = disk;
    this.surveyor = new Surveyor(this.#store, disk);
  }

  watchOf(files: FilesSpec, cycleDay: number): Watch {
    const { settings, folder } = this.#kernel;
    const { variables } = currentSettings<typeof fileSettings>(settings);
    return watchOf(files, { variables, folder, cycleDate: dateText(cycleDay) });
  }

  /** A node that is alone pins nothing, since it may have another name at its next start. */
  nodeOf({ shared }: FilesSpec): string {
    const { identity } = this.#kernel;
    return identity.shared && !shared ? identity.name : ANY_NODE;
  }

  forget(rule: string): void {
    this.#rules.delete(rule);
  }

  async look(rule: Rule, asking: Asking): Promise<Launch> {
    const own = this.#rules.get(rule.name) ?? { memory: { sightings: [], hashes: new Map() }, inTurn: oneAtATime() };
    this.#rules.set(rule.name, own);
    try {
      return await own.inTurn(() => this.#look(rule, asking, own.memory));
    } catch (error) {
      throw this.#disk.closed ? new StoreUnavailable("the node is stopping") : error;
    }
  }

  async #look(rule: Rule, asking: Asking, memory: Memory): Promise<Launch> {
    const { name, spec } = rule;
    const files = filesOf(spec) as FilesSpec;
    const { cycleDay, reason } = asking.due;
    const now = this.#kernel.clock.now();
    const earlier = await this.#store.setsOfCycle(name, cycleDay);
    const counted = earlier.filter(({ state }) => spec.cycle === "once" || state === "done" || state === "finishing");
    const used = new Set(
      spec.cycle === "every-time" || reason === "manual" ? [] : counted.map(({ groupKey }) => groupKey),
    );
    const order: SurveyOrder = {
      watch: this.watchOf(files, cycleDay),
      rule: name,
      node: this.nodeOf(files),
      cycleDay,
      reprocess: files.reprocess,
      patience: patienceOf(asking, now),
      hasHadItsRun: (groups) => used.has(groupKeyOf(groups)),
    };
    const survey = await this.surveyor.survey(order, memory).catch((error) => hung(error, order.watch));
    const summary = summarise(survey, order.watch);
    if (!files.group && order.hasHadItsRun({})) Object.assign(summary, CYCLE_DONE);

    const { gone, restamps } = survey;
    await this.#store.recordLook({
      rule: name,
      node: order.node,
      cycleDay,
      reason: summary.reason,
      message: summary.message,
      incomplete: Number(summary.incomplete),
      hasSet: survey.sets.length + earlier.length > 0,
      expectAt: expectedAt(rule, asking),
      gone,
      restamps,
    });

    const sets = survey.sets.slice(0, MOST_SETS_IN_A_LOOK);
    const retries = spec.cycle === "until-success" ? await this.#store.brokenSets(name) : [];
    // With `reprocess` a broken set's files are all new again, and its job is still the one to run.
    const again = (set: CompleteSet): boolean =>
      set.fresh.every(
        ({ earlier: entry, hash }) => entry !== undefined && entry.hash === hash && retries.includes(entry.set.jobId),
      );
    const fresh = sets.filter((set) => !again(set));
    const takenOver = new Set(
      fresh.flatMap((set) =>
        [...set.siblings, ...set.fresh.flatMap(({ earlier: entry }) => entry ?? [])].map((entry) => entry.set.jobId),
      ),
    );
    const launch = {
      starts: fresh.map((set) => this.#startOf(rule, set, order, asking)),
      retries: retries.filter((id) => !takenOver.has(id)),
    };
    if (launch.starts.length + launch.retries.length > 0) return launch;
    return { skipped: { reason: summary.reason ?? "waiting-for-files", message: summary.message } };
  }

  #startOf(
    { name, spec }: Rule,
    set: CompleteSet,
    { watch, node, cycleDay }: SurveyOrder,
    { due, jobOf }: Asking,
  ): Start {
    const folders = watch.paths.map(({ directory, access }) => ({ path: directory, write: access === "write" }));
    if (watch.disposal?.copyTo) folders.push({ path: watch.disposal.copyTo, write: false });
    for (const { at, path } of set.siblings) if (at !== path) folders.push({ path: at, write: false });
    const job: JobWithTerms = jobOf({
      data: { ...parametersOf(set, watch), files: inputFiles(set) },
      place: node === ANY_NODE ? undefined : onNode(node),
      folders: folders.slice(0, 100),
    });
    const value: NewSet = {
      rule: name,
      node,
      groups: set.groups,
      cycleDay,
      byHand: due.reason === "manual",
      disposal: watch.disposal,
      fresh: set.fresh.map((file) => {
        const { path, pathIndex, hash, size, stamp } = file;
        return { path, pathIndex, hash: hash as string, size, stamp, found: foundOf(file) };
      }),
      siblings: set.siblings.map(({ id }) => id),
    };
    // Each node has a line of its own, so that one that is down keeps no other's sets waiting.
    const lockKey = spec.overlap === "allow" ? job.lockKey : `files of the rule ${name}${node && ` on ${node}`}`;
    return {
      job: { ...job, lockKey, watchers: [...(job.watchers ?? []), FILES] },
      effect: { name: FILES, value },
      node: node || undefined,
    };
  }
}

const CYCLE_DONE = { reason: "cycle-done", message: "it has had its run in this cycle", incomplete: false };

/** A disk that hangs counts as folders that cannot be reached. */
function hung(error: unknown, { paths }: Watch): Survey {
  if (!(error instanceof DiskTimeout)) throw error;
  const message = `${paths.map(({ directory }) => JSON.stringify(directory)).join(" or ")} cannot be read: ${error.message}`;
  const folder = { files: [], known: 0, sightings: [], unreachable: { message, missing: false } };
  return { folders: [folder], newcomers: [], repeats: [], restamps: [], sets: [], awaited: [], gone: [] };
}
