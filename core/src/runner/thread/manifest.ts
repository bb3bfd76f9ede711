import { type Plugin, z } from "@millrace/sdk";
import type { Manifest } from "../messages.ts";
import { jsonSchemaOf } from "./json-schema.ts";

const NAME = /^[a-zA-Z][\w-]{0,63}$/;
const name = z.string().regex(NAME, "must start with a letter, and have only letters, digits, - and _ (at most 64)");
const hook = z.custom((value) => typeof value === "function", "must be a function");
const description = z.string().optional();

const shape = z.strictObject({
  name: name.refine((text) => text !== "system", '"system" is kept for the built-in activities'),
  description,
  version: z.string().optional(),
  activities: z
    .record(
      name,
      z.strictObject({
        description,
        input: z
          .custom(
            (value) => Boolean(Object(value)["~standard"]?.jsonSchema),
            "must be a Standard Schema that can give a JSON Schema, such as z.object({…})",
          )
          .optional(),
        jobsPerThread: z.int().min(1).max(10_000).optional(),
        ownRunner: z.boolean().optional(),
        privileged: z.boolean().optional(),
        run: hook,
      }),
    )
    .optional(),
  extensions: z
    .record(
      name,
      z.strictObject({
        description,
        allJobs: z.boolean().optional(),
        before: hook.optional(),
        wrap: hook.optional(),
        after: hook.optional(),
      }),
    )
    .optional(),
});

/** What is wrong with a module's default export, and a word to look for in its source. */
export function faultOf(exported: unknown): { message: string; near: string } | undefined {
  if (typeof exported !== "object" || exported === null) {
    const message =
      "it has no plugin as its default export. Write `export default definePlugin({…})`, or start the file's name with _ if it only serves other files";
    return { message, near: "export" };
  }
  const issue = shape.safeParse(exported).error?.issues[0];
  if (!issue) return undefined;
  const message = issue.code === "invalid_key" ? issue.issues[0]?.message : issue.message;
  const near = issue.code === "unrecognized_keys" ? issue.keys[0] : issue.path.at(-1);
  return { message: `${issue.path.join(".") || "the plugin"}: ${message}`, near: String(near) };
}

export function manifestOf(plugin: Plugin, withSchemas: boolean): Manifest {
  const named = <Part, Described>(parts: Record<string, Part> = {}, describe: (part: Part) => Described) =>
    Object.fromEntries(Object.entries(parts).map(([key, part]) => [`${plugin.name}.${key}`, describe(part)]));
  return {
    name: plugin.name,
    description: plugin.description,
    version: plugin.version,
    activities: named(
      plugin.activities,
      ({ description, input, jobsPerThread = 1, ownRunner = false, privileged }) => ({
        description,
        input: input && withSchemas ? jsonSchemaOf(input) : undefined,
        jobsPerThread: ownRunner ? 1 : jobsPerThread,
        ownRunner,
        privileged,
      }),
    ),
    extensions: named(plugin.extensions, ({ description, allJobs = false }) => ({ description, allJobs })),
  };
}
