import { z } from "zod";
import { shortList } from "../refusal.ts";
import { parseHostRule } from "./host-rule.ts";

const list = (item: z.ZodString) => shortList(item, 1000);

const host = z
  .string()
  .max(300)
  .refine(
    parseHostRule,
    'must be a host with no scheme or path, such as "erp.example.com", "*.example.com", "10.0.0.5:8080" or "10.0.0.0/8", or "*"',
  );
const folder = z
  .string()
  .max(4096)
  .regex(/^[^\0*]+$/, "must be the path of a folder, with no wildcard: all that is below it is included");
const secret = z
  .string()
  .regex(/^(?:[\w.-]{1,128}\*?|\*)$/, 'must be the name of a secret, the start of names such as "shop-*", or "*"');

export const ContextSpec = z.strictObject({
  plugins: list(z.string())
    .optional()
    .describe("Whose activities run in it; `*` is all. Absent: those that are included in background processing"),
  secrets: list(secret).default([]).describe("Those that its jobs may read; `shop-*` is all that start so"),
  folders: list(folder).default([]).describe("Where `job.path` may read and write, besides the project's folder"),
  readOnlyFolders: list(folder).default([]).describe("Where it may only read"),
  hosts: list(host)
    .optional()
    .describe("All that `job.fetch` may reach; `*` is every public host. Absent: `*`, which `system` always has"),
  privileged: list(z.string())
    .default([])
    .describe("Privileged activities that others than admins may enqueue in it, by their full names"),
  databaseRoles: list(z.string().min(1).max(63))
    .default([])
    .describe("PostgreSQL roles that may name it in `millrace.enqueue`"),
});
export type ContextSpec = z.infer<typeof ContextSpec>;

/** Whether the context has a list of plugins, and this one is not on it. */
export const leavesOut = ({ plugins }: ContextSpec, plugin: string): boolean =>
  plugins !== undefined && !plugins.includes(plugin) && !plugins.includes("*");
