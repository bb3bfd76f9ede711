import { bundledPlugins } from "../../kernel/plugins/bundled.ts";
import type { Manifest } from "../../runner/messages.ts";

type Schema = { properties?: Record<string, { description?: string }> };

const fieldsOf = (place: string, schema: Schema = {}): string[] =>
  Object.entries(schema.properties ?? {}).flatMap(([field, { description }]) =>
    description ? [] : `${place}.${field}`,
  );

/** What a plugin that loads still lacks. Descriptions are what the API, the forms and the lists show of it. */
export function warningsOf(manifest: Manifest): string[] {
  const { name, config, activities, extensions, channels = {}, formats = {}, services = {} } = manifest;
  const kinds = { activity: activities, extension: extensions, channel: channels, format: formats, service: services };
  const parts = Object.entries(kinds).flatMap(([kind, offered]) =>
    Object.entries(offered).map(([key, { description }]) => ({ what: `the ${kind} ${key}`, description })),
  );
  const fields = [
    ...fieldsOf("config", config),
    ...Object.entries(activities).flatMap(([key, { input }]) => fieldsOf(`${key}: input`, input)),
    ...Object.entries(channels).flatMap(([key, { receiver, sender }]) => [
      ...fieldsOf(`${key}: receiver.options`, receiver?.options),
      ...fieldsOf(`${key}: sender.options`, sender?.options),
    ]),
    ...Object.entries(formats).flatMap(([key, { reader, writer }]) => [
      ...fieldsOf(`${key}: reader.options`, reader?.options),
      ...fieldsOf(`${key}: writer.options`, writer?.options),
    ]),
  ];
  return [
    ...(parts.length === 0 ? ["it offers nothing"] : []),
    ...(bundledPlugins().some(({ manifest }) => manifest.name === name)
      ? [`it takes the place of the bundled plugin ${name}, with all that this offers`]
      : []),
    ...[{ what: "the plugin", description: manifest.description }, ...parts].flatMap(({ what, description }) =>
      description ? [] : `${what} has no description`,
    ),
    ...fields.map((field) => `${field} has no description. Add \`.describe("…")\`.`),
  ];
}
