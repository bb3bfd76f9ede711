import { currentSettings } from "../../kernel/definitions/settings.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { oneAtATime } from "../../kernel/one-at-a-time.ts";
import { Refusal } from "../../kernel/refusal.ts";
import { StoreUnavailable } from "../../store/records.ts";
import { type Asking, dateText, type Launch, type Rule, type Start } from "../rules/index.ts";
import { type Disk, DiskTimeout } from "./disk/disk.ts";
import { expectedAt, patienceOf } from "./expected.ts";
import { ANY_NODE, groupKeyOf } from "./keys.ts";
import type { FileStore } from "./operations.ts";
import { sortOut } from "./retries.ts";
import { awaitedBy, type CompleteSet, CYCLE_DONE } from "./sets.ts";
import type { fileSettings } from "./settings.ts";
import { type FilesSpec, filesOf } from "./spec.ts";
import { startOf } from "./start.ts";
import { summarise } from "./summary.ts";
import { type Memory, type Survey, type SurveyOrder, Surveyor } from "./survey.ts";
import { type Watch, watchOf } from "./watch.ts";

/** The rest are taken at the next occurrence. */
const MOST_SETS_IN_A_LOOK = 10_000;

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
    const order = await this.#orderOf(rule, asking);
    const found = await this.surveyor.survey(order, memory).catch((error) => hung(error, order.watch));
    const { survey, starts } = withStarts(found, (set) => startOf(rule, set, order, asking));
    const isDone = order.watch.keys.length === 0 && order.hasHadItsRun({});
    const { reason, message, incomplete } = isDone
      ? { ...CYCLE_DONE, incomplete: false }
      : summarise(survey, order.watch);
    await this.#store.recordLook({
      rule: rule.name,
      node: order.node,
      cycleDay: order.cycleDay,
      reason,
      message,
      incomplete: Number(incomplete),
      foundSet: survey.sets.length > 0,
      expectAt: expectedAt(rule, asking),
      gone: survey.gone,
      restamps: survey.restamps,
    });

    const broken = rule.spec.cycle === "until-success" ? await this.#store.brokenSets(rule.name, order.node) : [];
    const { retries, sets } = sortOut(broken, survey.sets, survey.newcomers);
    if (sets.length + retries.length === 0) return { skipped: { reason: reason ?? "waiting-for-files", message } };
    return { starts: sets.map((set) => starts.get(set) as Start), retries };
  }

  async #orderOf({ name, spec }: Rule, asking: Asking): Promise<SurveyOrder> {
    const files = filesOf(spec) as FilesSpec;
    const { cycleDay, reason } = asking.due;
    const isCounted = spec.cycle !== "every-time" && reason !== "manual";
    const used = new Set(isCounted ? await this.#store.groupsOfCycle(name, cycleDay, spec.cycle !== "once") : []);
    return {
      watch: this.watchOf(files, cycleDay),
      rule: name,
      node: this.nodeOf(files),
      cycleDay,
      reprocess: files.reprocess,
      patience: patienceOf(asking, this.#kernel.clock.now()),
      hasHadItsRun: (groups) => used.has(groupKeyOf(groups)),
    };
  }
}

/** Leaves the survey with the sets that have a job. One that the task refuses is awaited, and holds no other back. */
function withStarts(
  survey: Survey,
  startOfSet: (set: CompleteSet) => Start,
): { survey: Survey; starts: Map<CompleteSet, Start> } {
  const starts = new Map<CompleteSet, Start>();
  const awaited = [...survey.awaited];
  for (const set of survey.sets) {
    if (starts.size === MOST_SETS_IN_A_LOOK) break;
    try {
      starts.set(set, startOfSet(set));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      awaited.push(awaitedBy(set.groups, { reason: "error", message: error.message }));
    }
  }
  return { survey: { ...survey, sets: [...starts.keys()], awaited }, starts };
}

/** A disk that hangs counts as folders that cannot be reached. */
function hung(error: unknown, { paths }: Watch): Survey {
  if (!(error instanceof DiskTimeout)) throw error;
  const message = `${paths.map(({ directory }) => JSON.stringify(directory)).join(" or ")} cannot be read: ${error.message}`;
  const folder = { files: [], known: 0, sightings: [], unreachable: { message, missing: false } };
  return { folders: [folder], newcomers: [], repeats: [], restamps: [], sets: [], awaited: [], gone: [] };
}
