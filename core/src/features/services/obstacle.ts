import { takes } from "../../kernel/cluster/nodes.ts";
import { explainBar } from "../../kernel/contexts/explain.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { OWN_PLUGIN, pluginOf } from "../../kernel/plugins/names.ts";
import { SYSTEM_QUEUE } from "../../kernel/queues/names.ts";
import { Refusal } from "../../kernel/refusal.ts";
import { KILLER } from "./spec.ts";
import type { Service } from "./tree.ts";

export interface Candidate {
  name: string;
  types: string[];
  has(activity: string): boolean;
}

function mayHost({ queues }: Kernel, { sid, spec, system }: Service, { name, types }: Candidate): boolean {
  if (spec.servers) return spec.servers.includes(name);
  return sid === KILLER || system?.onEachNode === true || takes(types, queues.get(SYSTEM_QUEUE).spec.nodeType);
}

/** Why none of these nodes can start a service's cycle, if none can. */
export function obstacleTo(kernel: Kernel, service: Service, nodes: Candidate[]): string | undefined {
  const { sid, spec, system, managed } = service;
  const { enabled, nodeType } = kernel.queues.get(SYSTEM_QUEUE).spec;
  if (!enabled && sid !== KILLER)
    return `The queue "${SYSTEM_QUEUE}" is paused. \`millrace queues resume ${SYSTEM_QUEUE}\` lets it go on.`;
  if (!system && kernel.disk() === "full") return "The database's disk is full.";

  const hosts = nodes.filter((node) => mayHost(kernel, service, node));
  if (hosts.length === 0 && spec.servers) return `None of its servers is taking jobs: ${spec.servers.join(", ")}.`;
  if (hosts.length === 0) return `No node of the type "${nodeType}" is taking jobs.`;
  const { activity } = spec;
  if (system || activity === undefined) return undefined;
  if (managed) return managed.obstacle?.();
  if (!hosts.some((node) => node.has(activity)))
    return pluginOf(activity) === OWN_PLUGIN
      ? `This release has no ${activity}.`
      : `No node that may run it has loaded ${activity}. GET /api/v1/plugins shows the plugins that did not load.`;
  try {
    const { context } = kernel.admission.placeTask(activity, spec);
    const bar = kernel.contexts.barOf(context, activity);
    return bar && explainBar(bar, { context, activity }).message;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}
