import type { z } from "zod";
import { serviceSettings } from "./services/settings.ts";

/** The features' own fields of the settings. */
export const featureSettings: z.ZodRawShape = { ...serviceSettings };
