import { z } from "zod";

export const fileSettings = {
  variables: z
    .record(
      z
        .string()
        .regex(/^[a-zA-Z_][\w.-]{0,63}$/, "must be a name of letters, digits, _, . and -")
        .refine((name) => name !== "cycleDate", "is kept for the cycle's date"),
      z.union([z.string().max(4096), z.number()]),
    )
    .default({})
    .describe("Configuration items, for the folders, names and patterns of the rules' files"),
};
