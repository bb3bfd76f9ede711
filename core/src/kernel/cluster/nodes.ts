import type { NodeView } from "@millrace/sdk/api";
import type { NodeRecord } from "../../store/nodes.ts";
import type { Load } from "../dispatch/dispatcher.ts";

/** What a node tells the others of itself. */
export interface Profile {
  types: string[];
  version: string;
  runtime: string;
  maxThreads: number;
  activities: string[];
  extensions: string[];
}

export type Node = Omit<NodeRecord, "profile" | "load"> & Profile & Load;

export function readNode({ profile, load, ...record }: NodeRecord): Node {
  return { ...record, ...(JSON.parse(profile) as Profile), ...(JSON.parse(load) as Load) };
}

export const isAlive = ({ state }: Node): boolean => state !== "dead" && state !== "stopped";

export function nodeView(node: Node): NodeView {
  const { name, types, state, version, runtime, maxThreads } = node;
  const busyThreads = isAlive(node) ? Object.values(node.working).reduce((sum, threads) => sum + threads, 0) : 0;
  return {
    name,
    types,
    state,
    version,
    runtime,
    threads: isAlive(node) ? node.threads : 0,
    busyThreads,
    maxThreads,
    throttled: false,
    loadFactor: busyThreads / maxThreads,
    startedAt: new Date(node.startedAt).toISOString(),
    heartbeatAt: new Date(node.heartbeatAt).toISOString(),
  };
}
