import type { NodeView } from "@millrace/sdk/api";
import type { NodeRecord } from "../../store/nodes.ts";
import { iso } from "../iso.ts";

const UNIVERSAL = "universal";
export const WEB = "web";

/** What a node tells the others of itself. */
export interface Traits {
  types: string[];
  version: string;
  runtime: string;
  maxThreads: number;
  host: string;
  pid: number;
  processSpace: string | null;
  activities: string[];
  extensions: string[];
  secretKeyId?: string;
}

export interface Load {
  threads: number;
  /** Threads at work, by queue. */
  working: Record<string, number>;
  /** It claims nothing, and every job that it held is recorded. */
  still: boolean;
  /** The mark of the hold under which that is so. */
  stillFor?: number;
  throttled?: boolean;
}

export type Node = Omit<NodeRecord, "profile" | "load"> & Traits & Load;

export function readNode({ profile, load, ...record }: NodeRecord): Node {
  return { ...record, ...(JSON.parse(profile) as Traits), ...(JSON.parse(load) as Load) };
}

/** Whether a node of these types runs the jobs of a queue that asks for `nodeType`. */
export function takes(types: string[], nodeType: string): boolean {
  return types.includes(UNIVERSAL) || (types.includes(nodeType) && types.some((type) => type !== WEB));
}

export const isAlive = ({ state }: Node): boolean => state !== "dead" && state !== "stopped";

export function stateOfNode({ state, draining, still }: Node): NodeView["state"] {
  if (state !== "up" || !draining) return state;
  return still ? "drained" : "draining";
}

export function nodeView(node: Node): NodeView {
  const { name, types, version, runtime, maxThreads } = node;
  const busyThreads = isAlive(node) ? Object.values(node.working).reduce((sum, threads) => sum + threads, 0) : 0;
  const throttled = isAlive(node) && node.throttled === true;
  return {
    name,
    types,
    state: stateOfNode(node),
    version,
    runtime,
    threads: isAlive(node) ? node.threads : 0,
    busyThreads,
    maxThreads,
    throttled,
    loadFactor: throttled ? Number.MAX_SAFE_INTEGER : busyThreads / maxThreads,
    startedAt: iso(node.startedAt),
    heartbeatAt: iso(node.heartbeatAt),
  };
}
