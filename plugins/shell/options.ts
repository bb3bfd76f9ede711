import { secret, z } from "@millrace/sdk";

const text = z.string().regex(/^[^\0]*$/, "must have no NUL");
const variable = z.string().regex(/^[a-zA-Z_]\w*$/, "must be the name of an environment variable");

export const input = z.strictObject({
  program: text.min(1).max(4096).describe("Its path from the project's services/ folder"),
  args: z
    .array(z.union([text, z.number()]))
    .default([])
    .describe("Each reaches the program as it is"),
  stdin: z.string().optional().describe("What the program reads"),
  env: z.record(variable, text).default({}).describe("Added to its environment"),
  secretEnv: z.record(variable, secret()).default({}).describe("Variables whose values are secrets"),
  exitCodes: z.array(z.int().min(0).max(255)).default([0]).describe("Those that mean success"),
});
export type Input = z.infer<typeof input>;
