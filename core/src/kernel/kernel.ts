import type { z } from "zod";
import { Lease } from "./cluster/lease.ts";
import { Membership } from "./cluster/membership.ts";
import { processSpace } from "./cluster/process-space.ts";
import { keepPublished } from "./cluster/republish.ts";
import { Contexts } from "./contexts/contexts.ts";
import { contextKind } from "./contexts/kind.ts";
import { Cycles } from "./cycles/cycles.ts";
import { Definitions } from "./definitions/definitions.ts";
import type { Definition } from "./definitions/kind.ts";
import { type Settings, settingsKind } from "./definitions/settings.ts";
import { type DiskState, watchDisk } from "./disk-watch.ts";
import { startBuiltIns } from "./dispatch/built-in.ts";
import { Dispatcher, type DispatchSetup } from "./dispatch/dispatcher.ts";
import { Hold } from "./hold.ts";
import { Admission } from "./jobs/admission.ts";
import { Jobs } from "./jobs/jobs.ts";
import { startPromoter } from "./jobs/promoter.ts";
import { SWEEP, sweepSome } from "./jobs/retention.ts";
import { Tasks } from "./jobs/tasks.ts";
import { Pacing } from "./pacing.ts";
import type { Parts } from "./parts.ts";
import { Catalogue } from "./plugins/catalogue.ts";
import { pluginKind } from "./plugins/kind.ts";
import { LocalPlugins } from "./plugins/local-plugins.ts";
import { queueKind } from "./queues/kind.ts";
import type { QueueSpec } from "./queues/spec.ts";
import { Registry } from "./registry.ts";
import type { RunnerSetup } from "./runners/runner-process.ts";
import { SecretAnswers } from "./secrets/answers.ts";

/** How long a stopping node waits for a database that is away. Unrecorded jobs are rescued later. */
const LAST_WRITES = 2000;

export interface NodeIdentity {
  name: string;
  types: string[];
  version: string;
  runtime: string;
  maxThreads: number;
  host: string;
  pid: number;
  /** Whether other nodes can use the same database. */
  shared: boolean;
}

/** Jobs, queues, plugins, definitions and dispatch. It knows no feature, and nothing of HTTP. */
export interface Kernel extends Parts {
  identity: NodeIdentity;
  jobs: Jobs;
  admission: Admission;
  tasks: Tasks;
  registry: Registry;
  hold: Hold;
  cycles: Cycles;
  pacing: Pacing;
  /** The CPU time of the node and all its runners so far, in milliseconds. */
  cpuTime(): number;
  /** The project's folder, which relative paths start at. */
  folder: string;
  queues: Definitions<QueueSpec>;
  contexts: Contexts;
  settings: Definitions<Settings>;
  /** Every kind, in the order in which they are applied and exported. */
  definitions: Definitions[];
  /** Of a kind that a feature adds. None, if this node lacks that feature. */
  definitionsOf(kind: string): Definition[];
  catalogue: Catalogue;
  plugins: LocalPlugins;
  membership: Membership;
  disk(): DiskState;
  /** Begins to run jobs. */
  start(): Promise<void>;
  stop(graceOver: Promise<unknown>): Promise<void>;
}

/** Loads the plugins and the definitions. Jobs can be enqueued from then on. */
export async function createKernel(
  parts: Parts,
  identity: NodeIdentity,
  runners: RunnerSetup,
  moreSettings: z.ZodRawShape,
): Promise<Kernel> {
  const { name, shared, ...fixed } = { ...identity, processSpace: processSpace() };
  const disk = watchDisk(parts);
  const catalogue = new Catalogue(parts);
  const plugins: LocalPlugins = new LocalPlugins(
    parts,
    name,
    runners,
    catalogue,
    (plugin) => contexts.switches.find(plugin)?.spec.config,
  );
  const contexts = new Contexts(
    new Definitions(
      parts,
      contextKind(parts.store, catalogue, () => queues),
    ),
    new Definitions(parts, pluginKind(catalogue, plugins, parts.secrets)),
  );
  const queues: Definitions<QueueSpec> = new Definitions(parts, queueKind(parts.store, catalogue, contexts));
  const settings = new Definitions(parts, settingsKind(moreSettings));
  const definitions = [settings, contexts.switches, contexts.definitions, queues] as Definitions[];
  await Promise.all([plugins.load(), ...definitions.map((kind) => kind.load())]);

  const lease = new Lease(name);
  const admission = new Admission(parts, catalogue, queues, settings, contexts);
  const jobs = new Jobs(parts, admission, catalogue, queues, definitions);
  const registry = new Registry();
  const hold = new Hold(parts.events);
  const pacing = new Pacing(parts.events);
  const dispatching: DispatchSetup = {
    ...parts,
    runners,
    plugins,
    queues,
    contexts,
    admission,
    secretAnswers: new SecretAnswers(parts, catalogue, contexts),
    lease,
    hold,
    pacing,
    registry,
    name,
    types: identity.types,
    maxThreads: identity.maxThreads,
  };
  const dispatcher = new Dispatcher(dispatching);
  const cycles = new Cycles(dispatching, dispatcher);
  const membership = new Membership({
    ...parts,
    lease,
    shared,
    traits: () => ({
      ...fixed,
      secretKeyId: parts.secrets.keys.id,
      activities: [...plugins.activities.keys()],
      extensions: [...plugins.extensions],
    }),
    load: () => dispatcher.load(),
  });
  const stops: (() => unknown)[] = [];

  return {
    ...parts,
    identity,
    jobs,
    admission,
    tasks: new Tasks(catalogue, admission),
    registry,
    hold,
    pacing,
    cpuTime() {
      const { user, system } = process.cpuUsage();
      return (user + system) / 1000 + dispatcher.runnersCpu;
    },
    cycles,
    folder: runners.settings.folder,
    queues,
    settings,
    contexts,
    definitions,
    definitionsOf: (name) => definitions.find(({ kind }) => kind.name === name)?.all() ?? [],
    catalogue,
    plugins,
    membership,
    disk,
    async start() {
      await membership.join();
      keepPublished(parts, plugins, catalogue);
      // For a sweep that an earlier release enqueued.
      registry.builtIns.set(SWEEP, () => sweepSome({ store: parts.store, queues, settings }));
      stops.push(startPromoter(parts), startBuiltIns(parts, queues, dispatcher, registry.builtIns, identity));
      dispatcher.start();
    },
    async stop(graceOver) {
      membership.announceStop();
      await Promise.all([dispatcher.stop(graceOver), cycles.stop(graceOver), ...stops.map((stop) => stop())]);
      await dispatcher.recorder.close(LAST_WRITES);
      await membership.leave();
      jobs.ends.close();
    },
  };
}
