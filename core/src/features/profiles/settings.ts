import { z } from "zod";

export const profileSettings = {
  backupDays: z.int().min(1).max(36_500).default(30).describe("How long backups stay, unless their profile says"),
  logDays: z.int().min(0).max(36_500).default(3).describe("How long the logs stay of a profile whose backup.days is 0"),
  environment: z
    .enum(["production", "test", "development"])
    .default("production")
    .describe("Outside production, no backup or log of a profile stays longer than 5 days"),
};
export type ProfileSettings = z.output<z.ZodObject<typeof profileSettings>>;
