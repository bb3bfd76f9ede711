import { type InputSchema, type Plugin, parseDuration, z } from "../index.ts";
import { jsonSchemaOf, refinedFields } from "./json-schema.ts";
import { OWN_PLUGIN } from "./names.ts";
import type { Manifest } from "./protocol.ts";

const NAME = /^[a-zA-Z][\w-]{0,63}$/;
const name = z.string().regex(NAME, "must start with a letter, and have only letters, digits, - and _ (at most 64)");
const hook = z.custom((value) => typeof value === "function", "must be a function");
const description = z.string().optional();
const schema = z
  .custom(
    (value) => Boolean(Object(value)["~standard"]?.jsonSchema),
    "must be a Standard Schema that can give a JSON Schema, such as z.object({…})",
  )
  .optional();

const format = z.strictObject({
  description,
  reader: z.strictObject({ options: schema, read: hook }).optional(),
  writer: z.strictObject({ options: schema, extension: z.string(), contentType: hook, write: hook }).optional(),
});

const channel = z.strictObject({
  description,
  receiver: z
    .strictObject({
      options: schema,
      interval: z.string().refine(parseDuration, 'must be a duration such as "30s"').optional(),
      poll: hook.optional(),
      listen: hook.optional(),
    })
    .refine(
      ({ interval, poll, listen }) => (poll ? interval && !listen : listen),
      "must have either `poll` and `interval`, or `listen`",
    )
    .optional(),
  sender: z.strictObject({ options: schema, takes: z.enum(["bytes", "records"]).optional(), open: hook }).optional(),
});

const lasting = (least: number) =>
  z
    .string()
    .refine((text) => (parseDuration(text) ?? -1) >= least, `must be a duration of at least ${least}ms, such as "30s"`)
    .optional();
const texts = z.union([z.string(), z.partialRecord(z.enum(["en", "cs", "sk"]), z.string())]).optional();
const service = z.strictObject({
  activity: z.string(),
  input: z.json().optional(),
  title: texts,
  description: texts,
  every: lasting(100),
  silentAfter: lasting(100),
  killAfter: lasting(0),
});

const shape = z.strictObject({
  name: name.refine((text) => text !== OWN_PLUGIN, '"system" is kept for the built-in activities'),
  description,
  version: z.string().optional(),
  setup: z
    .object({
      definition: z.strictObject(
        { config: schema, setUp: hook.optional(), tearDown: hook.optional() },
        {
          error: ({ code }) => (code === "invalid_type" ? "is missing. Make `setup` with defineSetup({…})" : undefined),
        },
      ),
    })
    .optional(),
  activities: z
    .record(
      name,
      z.strictObject(
        {
          description,
          input: schema,
          jobsPerThread: z.int().min(1).max(10_000).optional(),
          ownRunner: z.boolean().optional(),
          privileged: z.boolean().optional(),
          run: hook,
        },
        {
          error: ({ code }) =>
            code === "invalid_type" ? "must be made with defineActivity({ run(input, job) {…} })" : undefined,
        },
      ),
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
        beforeParse: hook.optional(),
        afterParse: hook.optional(),
        afterFormat: hook.optional(),
        afterDelivery: hook.optional(),
      }),
    )
    .optional(),
  formats: z.record(name, format).optional(),
  channels: z.record(name, channel).optional(),
  services: z.record(name, service).optional(),
});

/** What is wrong with a module's default export, and a word to look for in its source. */
export function faultOf(exported: unknown): { message: string; near: string } | undefined {
  if (typeof exported !== "object" || exported === null) {
    const message =
      "it has no plugin as its default export. Write `export default definePlugin({…})`, or start the file's name with _ if it only serves other files";
    return { message, near: "export" };
  }
  const issue = shape.safeParse(exported).error?.issues[0];
  if (!issue) return serviceWithoutActivity(exported as Plugin);
  const message = issue.code === "invalid_key" ? issue.issues[0]?.message : issue.message;
  const near = issue.code === "unrecognized_keys" ? issue.keys[0] : issue.path.at(-1);
  return { message: `${issue.path.join(".") || "the plugin"}: ${message}`, near: String(near) };
}

function serviceWithoutActivity({ services = {}, activities = {} }: Plugin): ReturnType<typeof faultOf> {
  const [near] = Object.entries(services).find(([, { activity }]) => !Object.hasOwn(activities, activity)) ?? [];
  const keys = Object.keys(activities).join(", ") || "it has none";
  return near
    ? { message: `services.${near}.activity: must be one of the plugin's activities: ${keys}`, near }
    : undefined;
}

const inEnglish = <Given>(given: Given | string) => (typeof given === "string" ? { en: given } : given);

/** A plugin's parts by their full names. `bare` leaves out the plugin's own. */
export function namedParts<Part>(plugin: Plugin, parts: Record<string, Part> = {}, bare = false): [string, Part][] {
  return Object.entries(parts).map(([key, part]) => [bare ? key : `${plugin.name}.${key}`, part]);
}

/** The schemas of the options of its formats and channels, by way and full name, such as `reader csv`. */
export function optionSchemasOf(plugin: Plugin, bundled: boolean): Map<string, InputSchema> {
  const parts = [...namedParts(plugin, plugin.formats, bundled), ...namedParts(plugin, plugin.channels, bundled)];
  return new Map(
    parts.flatMap(([name, part]) =>
      Object.entries(part).flatMap(([way, given]) => (given?.options ? [[`${way} ${name}`, given.options]] : [])),
    ),
  );
}

/** The formats and channels of a `bundled` plugin go by their bare names. */
export function manifestOf(plugin: Plugin, withSchemas: boolean, bundled: boolean): Manifest {
  const named = <Part, Described>(
    parts: Record<string, Part> | undefined,
    describe: (part: Part) => Described,
    bare = false,
  ) => Object.fromEntries(namedParts(plugin, parts, bare).map(([key, part]) => [key, describe(part)]));
  const exported = (given?: InputSchema) => (given && withSchemas ? jsonSchemaOf(given) : undefined);
  return {
    name: plugin.name,
    description: plugin.description,
    version: plugin.version,
    config: exported(plugin.setup?.definition.config),
    refined: withSchemas
      ? Object.fromEntries([...optionSchemasOf(plugin, bundled)].map(([way, schema]) => [way, refinedFields(schema)]))
      : undefined,
    activities: named(
      plugin.activities,
      ({ description, input, jobsPerThread = 1, ownRunner = false, privileged }) => ({
        description,
        input: exported(input),
        jobsPerThread: ownRunner ? 1 : jobsPerThread,
        ownRunner,
        privileged,
      }),
    ),
    extensions: named(plugin.extensions, ({ description, allJobs = false }) => ({ description, allJobs })),
    services: named(plugin.services, (offer) => ({
      ...offer,
      activity: `${plugin.name}.${offer.activity}`,
      title: inEnglish(offer.title),
      description: inEnglish(offer.description),
    })),
    formats: named(
      plugin.formats,
      ({ description, reader, writer }) => ({
        description,
        reader: reader && { options: exported(reader.options) },
        writer: writer && { options: exported(writer.options), extension: writer.extension },
      }),
      bundled,
    ),
    channels: named(
      plugin.channels,
      ({ description, receiver, sender }) => ({
        description,
        receiver: receiver && { options: exported(receiver.options), interval: receiver.poll && receiver.interval },
        sender: sender && { options: exported(sender.options), takes: sender.takes ?? "bytes" },
      }),
      bundled,
    ),
  };
}
