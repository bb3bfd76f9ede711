import type { JobError, Why } from "@millrace/sdk/api";
import type { JobRecord } from "../../store/jobs/find.ts";
import { ANY_PLACE, jobsIn, stateOf } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import { isAlive, type Node, stateOfNode, WEB } from "../cluster/nodes.ts";
import { isAt, readPlace } from "../cluster/places.ts";
import type { Contexts } from "../contexts/contexts.ts";
import { explainBar } from "../contexts/explain.ts";
import { counted } from "../counted.ts";
import { iso } from "../iso.ts";
import { OWN_PLUGIN, pluginOf } from "../plugins/names.ts";
import { type QueueSpec, rateOf } from "../queues/spec.ts";
import { quote } from "../refusal.ts";

export interface Circumstances {
  store: Store;
  spec: QueueSpec | undefined;
  nodes: Node[];
  diskFull?: boolean;
  held?: boolean;
  contexts: Contexts;
  /** Leave out users' data: errors and lock keys. */
  discreet?: boolean;
}

const errorOf = ({ error }: JobRecord): string => (error ? `: ${(JSON.parse(error) as JobError).message}` : ".");

/** The first thing that keeps a job from running, in the order in which it would have to change. */
export async function explain(found: JobRecord, circumstances: Circumstances): Promise<Why> {
  const job = circumstances.discreet ? { ...found, error: null } : found;
  const endedAt = iso(job.endedAt ?? 0);
  const replaced = job.replacedBy === null ? undefined : `job ${job.replacedBy} has taken its place`;
  switch (job.stage) {
    case "succeeded":
      return { reason: "succeeded", message: `It succeeded at ${endedAt}.` };
    case "cancelled":
      return { reason: "cancelled", message: `It was cancelled at ${endedAt}${replaced ? `, and ${replaced}` : ""}.` };
    case "broken": {
      const fate = replaced
        ? `${replaced}.${job.error ? ` Its error${errorOf(job)}` : ""}`
        : `stays until it is retried or removed${errorOf(job)}`;
      return {
        reason: "broken",
        message: `It broke at ${endedAt} after ${counted(job.attempts, "attempt")}, and ${fate}`,
      };
    }
    case "claimed":
      return job.running
        ? {
            reason: "running",
            message: `It has been running on the node "${job.node}" since ${iso(job.startedAt ?? 0)}.`,
          }
        : { reason: "starting", message: `The node "${job.node}" has taken it, and is starting it.` };
    case "waiting":
      return {
        reason: "running",
        message: `It began at ${iso(job.startedAt ?? 0)}, and waits for the jobs that it started.`,
      };
    case "scheduled":
      return explainScheduled(job, circumstances.store);
    case "blocked":
      return explainBlocked(job, circumstances);
    case "ready":
      return explainReady(job, circumstances);
  }
}

const OF_THE_JOB_ALONE: Why["reason"][] = [
  "delayed",
  "retry-wait",
  "snoozed",
  "starting",
  "running",
  "succeeded",
  "broken",
  "cancelled",
];

/** For one who may see only its own jobs: without what tells of other jobs, of queues and of nodes. */
export function reasonAlone({ reason, message }: Why): Why {
  if (OF_THE_JOB_ALONE.includes(reason)) return { reason, message };
  return { reason, message: `It waits its turn (${reason}). An operator can see the particulars.` };
}

async function explainScheduled(job: JobRecord, store: Store): Promise<Why> {
  const [last] = await store.listAttempts(job.id, 1);
  const due = iso(job.runAt);
  if (!last && job.runAt === job.createdAt)
    return { reason: "backlog", message: "It was enqueued by SQL, and waits for a node to take it into its queue." };
  if (!last) return { reason: "delayed", message: `It is delayed until ${due}.` };
  if (last.outcome === "snoozed") return { reason: "snoozed", message: `The activity asked to run again at ${due}.` };
  return {
    reason: "retry-wait",
    message: `Attempt ${job.attempts} failed, and the next is due at ${due}${errorOf(job)}`,
  };
}

async function explainBlocked(job: JobRecord, { store, discreet }: Circumstances): Promise<Why> {
  const key = JSON.parse(job.lockKey as string) as string;
  const named = discreet ? "Its lock key" : `The lock key ${quote(key)}`;
  const holder = await store.keyHolder(key);
  if (!holder) return { reason: "locked", message: `${named} is being passed on.` };
  const mend = holder.stage === "broken" ? " Retry, cancel or remove that job to let this one go on." : "";
  const state = holder.stage === "scheduled" ? "waiting to run again" : stateOf(holder);
  const message = `${named} is held by job ${holder.id} (${holder.activity}), which is ${state}.${mend}`;
  return { reason: "locked", message, holder: String(holder.id) };
}

async function explainReady(
  job: JobRecord,
  { store, spec, nodes, diskFull, held, contexts }: Circumstances,
): Promise<Why> {
  const { queue } = job;
  if (!spec)
    return {
      reason: "queue-missing",
      message: `The queue "${queue}" has been deleted. Define it again, or cancel the job.`,
    };
  if (!spec.enabled)
    return {
      reason: "queue-paused",
      message: `The queue "${queue}" is paused. \`millrace queues resume ${queue}\` lets it go on.`,
    };
  if (held) return { reason: "held", message: "MASTER is stopped. `millrace services resume MASTER` lets jobs go on." };
  const bar = contexts.barOf(job.context, job.activity);
  if (bar) return explainBar(bar, job);
  const missing = whatNoNodeHas(job, spec, nodes);
  if (missing) return { reason: "no-node", message: missing };
  if (diskFull)
    return { reason: "disk-full", message: "The database's disk is full. Free space, or remove jobs that have ended." };

  const all = await store.countLanes({ queue, stages: ["ready", "claimed"] });
  const lanes = all.filter((lane) => lane.stage === "claimed" || !contexts.barOf(lane.context, lane.activity));
  const sum = (which: (lane: (typeof lanes)[number]) => boolean): number => jobsIn(lanes.filter(which));
  const waiting = sum(({ stage }) => stage === "ready");
  const claimed = sum(({ stage }) => stage === "claimed");
  const rate = rateOf(spec);
  const use = rate && (await store.rateUse(queue, rate));
  if (use && (use.left === 0 || (claimed === 0 && use.left < waiting))) {
    const message = `The queue "${queue}" starts at most ${counted(rate.limit, "job")} in ${spec.rate?.per}. It has ${waiting} waiting, and room for more in ${use.left > 0 ? 0 : use.freesIn} ms.`;
    return { reason: "rate-limited", message };
  }
  if (spec.concurrency !== undefined && claimed >= spec.concurrency) {
    return {
      reason: "concurrency",
      message: `The queue "${queue}" runs at most ${counted(spec.concurrency, "job")} at once, and is full. It has ${waiting} waiting.`,
    };
  }
  const higher = sum(({ stage, priority }) => stage === "ready" && priority > job.priority);
  const limit =
    spec.threads.max === undefined ? "" : `, and may use ${counted(spec.threads.max, "thread")} on each node`;
  return {
    reason: "backlog",
    message: `It waits for a thread. The queue "${queue}" has ${waiting} waiting (${higher} of higher priority) and ${claimed} under way${limit}.`,
  };
}

function whatNoNodeHas({ queue, activity, place }: JobRecord, spec: QueueSpec, nodes: Node[]): string | undefined {
  const wanted = readPlace(place, spec.nodeType);
  const there = nodes.filter((node) => isAlive(node) && isAt(node, place, spec.nodeType));
  if (there.length === 0) {
    if ("node" in wanted)
      return `It must run on the node "${wanted.node}", which is not up. Start it, or cancel the job.`;
    const types = wanted.nodeType === WEB ? `${WEB},background` : wanted.nodeType;
    const who = place === ANY_PLACE ? `The queue "${queue}"` : "It";
    return `${who} needs a node of the type "${wanted.nodeType}", and none that runs jobs is up. Start one with --node-types ${types}.`;
  }
  const none = "node" in wanted ? "No node that may run it" : `No node of the type "${wanted.nodeType}"`;
  const up = there.filter((node) => stateOfNode(node) === "up");
  if (up.length === 0)
    return `${none} is taking jobs: ${there.map((node) => `"${node.name}" is ${stateOfNode(node)}`).join(", ")}.`;
  if (pluginOf(activity) === OWN_PLUGIN) return undefined;
  const lacks = (what: string, name: string): string =>
    `${none} has loaded the ${what} ${name}, of the plugin "${pluginOf(name)}". GET /api/v1/plugins shows the plugins that did not load.`;
  let able = up.filter(({ activities }) => activities.includes(activity));
  if (able.length === 0) return lacks("activity", activity);
  for (const extension of spec.extensions) {
    able = able.filter(({ extensions }) => extensions.includes(extension));
    if (able.length === 0) return lacks("queue's extension", extension);
  }
  return undefined;
}
