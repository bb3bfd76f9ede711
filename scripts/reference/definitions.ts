import type { z } from "zod";
import { ProviderSpec } from "../../core/src/features/access/providers/kind.ts";
import { FilesSpec } from "../../core/src/features/files/spec.ts";
import { FlowSpec, FlowTask } from "../../core/src/features/flows/spec.ts";
import { ProfileSpec } from "../../core/src/features/profiles/spec.ts";
import { ProfileTask } from "../../core/src/features/profiles/task.ts";
import { ActivityTask } from "../../core/src/features/rules/activity-task.ts";
import { CalendarSpec } from "../../core/src/features/rules/calendars/spec.ts";
import { ruleSchema } from "../../core/src/features/rules/spec.ts";
import { ServiceSpec } from "../../core/src/features/services/spec.ts";
import { featureSettings } from "../../core/src/features/settings.ts";
import { ContextSpec } from "../../core/src/kernel/contexts/spec.ts";
import { settingsKind } from "../../core/src/kernel/definitions/settings.ts";
import { PluginSpec } from "../../core/src/kernel/plugins/kind.ts";
import { QueueSpec } from "../../core/src/kernel/queues/spec.ts";
import { fieldTable } from "./fields.ts";
import { blocks } from "./markdown.ts";

const RuleSpec = ruleSchema(
  [
    { field: "activity", schema: ActivityTask },
    { field: "flow", schema: FlowTask },
    { field: "profile", schema: ProfileTask },
  ],
  [{ field: "files", schema: FilesSpec }],
);

export const KINDS: Record<string, [schema: z.ZodType, explained: string]> = {
  queue: [QueueSpec, "[Queues](../queues.md)"],
  rule: [RuleSpec, "[Rules](../rules.md), [Schedules](../schedules.md) and [Files](../files.md)"],
  calendar: [CalendarSpec, "[Calendars](../calendars.md)"],
  flow: [FlowSpec, "[Flows](../flows.md)"],
  profile: [
    ProfileSpec,
    "[Profiles](../profiles.md), and the options of [channels](channel-options.md) and [formats](format-options.md)",
  ],
  service: [ServiceSpec, "[Services](../services.md)"],
  context: [ContextSpec, "[Contexts](../contexts.md)"],
  plugin: [PluginSpec, "[Plugins](../plugins.md#configuration-and-set-up)"],
  provider: [ProviderSpec, "[OpenID Connect](../access.md#openid-connect)"],
  settings: [settingsKind(featureSettings).schema, "[Definitions](../definitions.md#settings)"],
};

export const definitionFields = (): string =>
  blocks(
    "# Fields of definitions",
    "The `spec` of each kind of [definition](../definitions.md). [Reading the tables](../definitions.md#reading-the-reference) explains the notation.",
    ...Object.entries(KINDS).map(([kind, [schema, explained]]) =>
      blocks(`## ${kind}`, `See ${explained}.`, fieldTable({ schema })),
    ),
  );
