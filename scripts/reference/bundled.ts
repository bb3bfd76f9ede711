import type { Plugin } from "@millrace/sdk";
import { HookOptions, HTTP } from "../../core/src/features/profiles/spec.ts";
import { bundled } from "../../plugins/index.ts";
import { fieldTable, UNDESCRIBED } from "./fields.ts";
import { blocks, code, prose } from "./markdown.ts";

// One by one: jiti hands a half-loaded module to the second of two imports at once.
const plugins: Plugin[] = [];
for (const load of Object.values(bundled)) plugins.push((await load()).default);

const NOTATION = "[Reading the tables](../definitions.md#reading-the-reference) explains the notation.";

const section = (name: string, sentences: (string | false | undefined)[], fields: string): string =>
  blocks(`## ${name}`, `${prose(sentences.filter(Boolean).join(". "))}.`, fields);

export const channelOptions = (): string =>
  blocks(
    "# Options of channels",
    `What stands beside \`channel\` in a profile, to receive and to send. [Channels](../channels.md) says how each behaves. ${NOTATION}`,
    ...plugins
      .flatMap(({ channels = {} }) => Object.entries(channels))
      .map(([name, { description = UNDESCRIBED, receiver, sender }]) =>
        section(
          name,
          [
            description,
            receiver && "interval" in receiver && `It polls every ${code(String(receiver.interval))} by default`,
          ],
          fieldTable({ receive: name === HTTP ? HookOptions : receiver?.options, send: sender?.options }),
        ),
      ),
  );

export const formatOptions = (): string =>
  blocks(
    "# Options of formats",
    `What stands beside \`format\` in a profile: to read under \`parse\`, and to write under \`format\`. [Formats](../formats.md) says how each behaves. ${NOTATION}`,
    ...plugins
      .flatMap(({ formats = {} }) => Object.entries(formats))
      .map(([name, { description = UNDESCRIBED, reader, writer }]) =>
        section(name, [description], fieldTable({ read: reader?.options, write: writer?.options })),
      ),
  );

const activitiesOf = ({ name, activities = {} }: Plugin): string[] =>
  Object.entries(activities).map(([key, { description = UNDESCRIBED, input, privileged, jobsPerThread }]) =>
    section(
      `${name}.${key}`,
      [
        description,
        privileged && "It is [privileged](../contexts.md#privileged-activities)",
        jobsPerThread !== undefined && `Up to ${jobsPerThread} of its jobs share a thread`,
      ],
      fieldTable({ input }),
    ),
  );

const configurationOf = ({ name, setup }: Plugin): string | undefined =>
  setup?.definition.config &&
  section(
    `Configuration of ${name}`,
    [`The \`config\` of the [plugin](../plugins.md#configuration-and-set-up) ${code(name)}`],
    fieldTable({ config: setup.definition.config }),
  );

export const activityInputs = (): string =>
  blocks(
    "# Inputs of activities",
    `The input of each [bundled activity](../bundled-activities.md), and the configuration of the bundled plugins. ${NOTATION}`,
    ...plugins.flatMap(activitiesOf),
    ...plugins.map(configurationOf),
  );
