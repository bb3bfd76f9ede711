import { z } from "zod";
import { instant } from "./instant.ts";

export const SecretView = z.object({ name: z.string(), createdAt: instant, updatedAt: instant });
export type SecretView = z.infer<typeof SecretView>;

export const Rotated = z.object({
  newOutsideKey: z.boolean().describe("False if the key comes from MILLRACE_SECRET_KEY, and that has not changed"),
  secrets: z.int().describe("How many were encrypted again"),
});
export type Rotated = z.infer<typeof Rotated>;
