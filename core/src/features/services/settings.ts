import { LANGUAGES } from "@millrace/sdk/api";
import { z } from "zod";

export const serviceSettings = {
  language: z.enum(LANGUAGES).default("en").describe("Of the services' titles, and of mail"),
};
