import { OccurrenceView, RuleRun, RuleStatus, RuleWhy, SchedulePage, SchedulePreview } from "@millrace/sdk/api";
import { z } from "zod";
import { DAY } from "../../kernel/days.ts";
import { Instant } from "../../kernel/instant.ts";
import { parseOrRefuse, Refusal } from "../../kernel/refusal.ts";
import { unknownInFilter } from "../../kernel/usual-refusals.ts";
import { definitionRoutes } from "../../routing/definitions.ts";
import { cursorLike, Limit, Paging, pageSchema } from "../../routing/paging.ts";
import { integerParameter, json, nameIn, OPERATORS, type Route, route, VIEWERS } from "../../routing/route.ts";
import { audited, definitionAnswer, IF_MATCH, ifVersion, type Served, viewSchema } from "../../routing/served.ts";
import { TRACE_HEADERS, traceInHeaders } from "../../routing/starting.ts";
import type { Engine } from "./engine/engine.ts";
import { runByHand } from "./engine/unscheduled.ts";
import { type RuleParts, situationNamed } from "./parts.ts";
import type { RuleSpec } from "./spec.ts";
import { occurrenceView, scheduleOf } from "./views/occurrences.ts";
import { PreviewRequest, preview } from "./views/preview.ts";
import { statusesOf } from "./views/status.ts";
import { whyOf } from "./views/why.ts";

const RunRequest = z.strictObject({
  confirmed: z.boolean().optional().describe("Needed by a rule that has `confirm`"),
  input: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("For admins: fields in place of those of the task's input"),
});

const HistoryQuery = Paging.extend({
  cursor: cursorLike(/^\d{1,15}-\d{1,15}$/)
    .transform((text) => text.split("-").map(Number) as [number, number])
    .optional(),
});

const ScheduleQuery = Paging.extend({
  from: Instant.optional().describe("The default is now"),
  to: Instant.optional().describe("Inclusive. The default is a day after `from`"),
  rule: z.string().optional(),
  group: z.string().optional(),
  limit: Limit.default(1000).describe("Rules in a page"),
  perRule: integerParameter(z.int().min(1).max(10_000)).default(500).describe("Of past and of planned items each"),
});

export function ruleRoutes(parts: RuleParts, { faults }: Engine): Route[] {
  const { rules, store, kernel } = parts;
  const served: Served<RuleSpec> = {
    definitions: rules,
    path: "/rules",
    readers: VIEWERS,
    withoutData: ({ task: { input: _input, ...task }, ...spec }) => ({ ...spec, task }),
    status: RuleStatus,
    translated: true,
    groupOf: (spec) => spec.group,
    statusesOf: (names, language) => statusesOf(parts, faults, names, language),
  };

  return [
    ...definitionRoutes(served),
    ...(["enable", "disable"] as const).map((verb) =>
      route({
        method: "post",
        path: `/rules/{name}/${verb}`,
        id: `${verb}Rule`,
        roles: OPERATORS,
        summary: verb === "enable" ? "Let the rule start by itself" : "Let the rule run only by hand",
        headers: IF_MATCH,
        answers: { 200: { description: "The rule", schema: viewSchema(served) } },
        handle: async ({ c, audit }) =>
          definitionAnswer(
            served,
            audited(await rules.amend(nameIn(c), { enabled: verb === "enable" }, ifVersion(c)), audit),
          ),
      }),
    ),
    route({
      method: "post",
      path: "/rules/{name}/run",
      id: "runRule",
      roles: OPERATORS,
      summary: "Run the rule's task now, whatever its schedule and policies say",
      headers: TRACE_HEADERS,
      body: RunRequest,
      answers: { 202: { description: "Its jobs are on disk", schema: RuleRun } },
      async handle({ c, body, caller, audit }) {
        const { name, spec } = rules.get(nameIn(c));
        const { confirmed, input } = parseOrRefuse(RunRequest, body ?? {});
        // The task runs with an admin's trust, and its input may say where the rule's secrets are sent.
        if (input && caller.role !== "admin")
          throw Refusal.forbidden({
            field: "input",
            message: "only an admin may change a rule's input. Leave it out.",
          });
        if (spec.confirm && !confirmed)
          throw Refusal.invalid({
            field: "confirmed",
            message: `the rule "${name}" asks for confirmation. Send {"confirmed": true}.`,
          });
        const jobIds = (await runByHand(parts, name, input, traceInHeaders(c))).map(String);
        audit({ after: { jobIds } });
        return json({ id: jobIds[0] as string, jobIds } satisfies RuleRun, 202);
      },
    }),
    route({
      method: "get",
      path: "/rules/{name}/why",
      id: "explainRule",
      roles: VIEWERS,
      summary: "Say why the rule is not running now, and when it will",
      answers: { 200: { description: "The reason", schema: RuleWhy } },
      handle: async ({ c }) => json(await whyOf(parts, await situationNamed(parts, nameIn(c)), faults)),
    }),
    route({
      method: "get",
      path: "/rules/{name}/occurrences",
      id: "listOccurrences",
      roles: VIEWERS,
      summary: "List the moments at which the rule was due, and what came of each, newest first",
      query: HistoryQuery,
      answers: { 200: { description: "A page of occurrences", schema: pageSchema(OccurrenceView) } },
      async handle({ c, query: { limit, cursor } }) {
        const records = await store.listOccurrences(rules.get(nameIn(c)).name, limit + 1, cursor);
        const last = records.length > limit ? records[limit - 1] : undefined;
        return json({
          items: records.slice(0, limit).map(occurrenceView),
          next: last ? `${last.dueAt}-${last.serial}` : null,
        });
      },
    }),
    route({
      method: "get",
      path: "/schedule",
      id: "getSchedule",
      roles: VIEWERS,
      summary: "List the past and planned occurrences of all rules in a span of time, oldest first",
      query: ScheduleQuery,
      answers: { 200: { description: "Those of a page of rules", schema: SchedulePage } },
      async handle({ query: { rule, group, limit, cursor = 0, perRule, ...span } }) {
        const from = span.from ? Date.parse(span.from) : kernel.clock.now();
        const to = span.to ? Date.parse(span.to) : from + DAY;
        if (to < from) throw Refusal.invalid({ field: "to", message: "must not be before from" });
        if (rule !== undefined && !rules.find(rule)) throw unknownInFilter("rule", rule, rules.names());
        const left = rules.placed().filter(({ place, definition: { name, spec } }) => {
          return place >= cursor && (rule ?? name) === name && (group ?? spec.group) === spec.group;
        });
        const names = left.slice(0, limit).map(({ definition }) => definition.name);
        const { taken, ...page } = await scheduleOf(parts, names, [from, to], perRule);
        return json({ ...page, next: left[taken]?.place.toString() ?? null } satisfies SchedulePage);
      },
    }),
    route({
      method: "post",
      path: "/schedules/preview",
      id: "previewSchedule",
      roles: VIEWERS,
      audited: false,
      summary: "List the times at which a schedule would be due, and put it in words. Nothing is saved",
      body: PreviewRequest,
      answers: { 200: { description: "The first times strictly after `after`", schema: SchedulePreview } },
      handle: async ({ body }) => json(await preview(parts, body)),
    }),
  ];
}
