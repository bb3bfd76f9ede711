import type { Plugin } from "@millrace/sdk";

/** The plugins that every node has. Each is imported only in a job thread. */
export const bundled: Record<string, () => Promise<{ default: Plugin }>> = {
  core: () => import("./core/index.ts"),
};
