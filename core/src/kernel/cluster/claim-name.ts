import { setTimeout } from "node:timers/promises";
import type { Joining } from "../../store/nodes.ts";
import { DEAD_AFTER } from "../../store/records.ts";
import type { Parts } from "../parts.ts";
import { type Node, readNode, type Traits } from "./nodes.ts";
import { isRunning } from "./process-space.ts";

const ASK_EVERY = 250;

/**
 * Joins under a name that only one live node may have. The last node of that name is replaced at once if it is known to
 * be gone, and after its lease if it stays silent; if it is heard from, the name is refused.
 */
export async function claimName({ store, log }: Parts, joining: Joining, own: Traits, shared: boolean): Promise<void> {
  let first: Node | undefined;
  for (let replaces = joining.replaces; ; ) {
    const found = await store.join({ ...joining, replaces });
    if (!found) return;
    const holder = readNode(found);
    if (!shared || found.silentFor >= DEAD_AFTER || processIsGone(holder, own)) {
      replaces = holder.lease;
      continue;
    }
    if (first && first.heartbeatAt !== holder.heartbeatAt) {
      throw new Error(
        `a live node is already named "${joining.name}" (process ${holder.pid} on ${holder.host}). Choose another with --node-name.`,
      );
    }
    if (!first) log.info(`a node named "${joining.name}" was alive a moment ago; waiting to see whether it still is`);
    first = holder;
    await setTimeout(ASK_EVERY);
  }
}

function processIsGone({ processSpace, pid }: Traits, own: Traits): boolean {
  if (processSpace === null || processSpace !== own.processSpace) return false;
  return pid === own.pid || !isRunning(pid);
}
