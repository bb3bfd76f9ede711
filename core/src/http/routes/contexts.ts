import { ContextStatus } from "@millrace/sdk/api";
import { unfinishedJobs } from "../../kernel/contexts/kind.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { definitionRoutes } from "../../routing/definitions.ts";
import { ADMINS, type Route } from "../../routing/route.ts";

export function contextRoutes({ contexts, queues, store }: Kernel): Route[] {
  const statusOf = async (name: string): Promise<ContextStatus> => ({
    queues: queues.all().flatMap((queue) => (queue.spec.context === name ? [queue.name] : [])),
    unfinishedJobs: await unfinishedJobs(store, name),
  });

  return definitionRoutes({
    definitions: contexts.definitions,
    path: "/contexts",
    readers: ADMINS,
    status: ContextStatus,
    statusesOf: (names) => Promise.all(names.map(statusOf)),
  });
}
