import { z } from "zod";
import type { Kernel } from "../../kernel/kernel.ts";
import type { Route } from "../route.ts";
import { definitionRoutes } from "./definitions.ts";

export function settingsRoutes({ settings }: Kernel): Route[] {
  return definitionRoutes({
    definitions: settings,
    path: "/settings",
    only: "settings",
    status: z.object({}),
    statusesOf: async () => [{}],
  });
}
