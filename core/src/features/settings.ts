import type { z } from "zod";

/** The features' own fields of the settings. */
export const featureSettings: z.ZodRawShape = {};
