import type { OccurrenceView, Page, RuleView, RuleWhy, SchedulePage } from "@millrace/sdk/api";
import { pathOf } from "../../api/client.ts";
import { language } from "../../i18n/language.ts";
import type { ServerEvent } from "../../live/events.ts";
import { byName, changed } from "../../live/sources.ts";
import type { Source } from "../../live/use-live.ts";

/** Calendars and the settings replan rules, and any definition that a task names may go away. */
export const movesRules = (event: ServerEvent): boolean => event.name === "definition" || changed("rules")(event);

/** A job's start is no change of its rule. */
const anyEvent = (): boolean => true;

export const rules: Source<RuleView[]> = {
  key: "rules",
  load: async (api) => (await api.all<RuleView>("/rules", { language: language.get() })).sort(byName),
  changedBy: movesRules,
  rest: 2000,
};

export const rule = (name: string): Source<RuleView> => ({
  key: name,
  load: (api) => api.get(pathOf("/rules", name), { language: language.get() }),
  changedBy: anyEvent,
});

export const why = (name: string): Source<RuleWhy> => ({
  key: name,
  load: (api) => api.get(pathOf("/rules", name, "why")),
  changedBy: movesRules,
});

export const occurrences = (name: string, limit: number, cursor?: string): Source<Page<OccurrenceView>> => ({
  key: `${name} ${cursor}`,
  load: (api) => api.get(pathOf("/rules", name, "occurrences"), { limit, cursor }),
  changedBy: anyEvent,
});

export const planned = (name: string, perRule: number): Source<string[]> => ({
  key: name,
  async load(api) {
    const { items } = await api.get<SchedulePage>("/schedule", { rule: name, to: "9999-01-01T00:00:00Z", perRule });
    return items.filter(({ outcome }) => outcome === "planned").map(({ dueAt }) => dueAt);
  },
  changedBy: movesRules,
});
