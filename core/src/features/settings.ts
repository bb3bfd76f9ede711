import type { z } from "zod";
import { fileSettings } from "./files/settings.ts";
import { mailSettings } from "./mail/settings.ts";
import { alertSettings } from "./oversight/settings.ts";
import { profileSettings } from "./profiles/settings.ts";
import { ruleSettings } from "./rules/settings.ts";
import { serviceSettings } from "./services/settings.ts";

/** The features' own fields of the settings. */
export const featureSettings: z.ZodRawShape = {
  ...serviceSettings,
  ...ruleSettings,
  ...fileSettings,
  ...mailSettings,
  ...alertSettings,
  ...profileSettings,
};
