import type { Plugin } from "@millrace/sdk";
import type { BUNDLED_NAMES } from "./names.ts";

type Import = () => Promise<{ default: Plugin }>;

export const bundled: Record<string, Import> = {
  core: () => import("./core/index.ts"),
  formats: () => import("./formats/index.ts"),
} satisfies Record<(typeof BUNDLED_NAMES)[number], Import>;
