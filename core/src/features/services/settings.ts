import { LANGUAGES } from "@millrace/sdk/api";
import { z } from "zod";
import { duration } from "../../kernel/duration.ts";

export const serviceSettings = {
  language: z.enum(LANGUAGES).default("en").describe("Of the services' titles, and of mail"),
  logFiles: z
    .strictObject({
      megabytes: z.number().min(0.001).max(1000).default(50).describe("A node's log file is packed once it is larger"),
      keep: duration({ min: "1s" }).default("30d").describe("How long the archives stay"),
    })
    .prefault({})
    .describe("For the service LogRotate"),
};
