import { z } from "zod";
import type { Kernel } from "../../kernel/kernel.ts";
import { definitionRoutes } from "../../routing/definitions.ts";
import { ADMINS, type Route } from "../../routing/route.ts";

export function settingsRoutes({ settings }: Kernel): Route[] {
  return definitionRoutes({
    definitions: settings,
    path: "/settings",
    only: "settings",
    readers: ADMINS,
    status: z.object({}),
    statusesOf: async () => [{}],
  });
}
