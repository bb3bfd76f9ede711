import type { Calls, Store } from "../../store/store.ts";
import { hasOccurrencesBefore, listOccurrences, occurrencesBetween, pruneOccurrences } from "./store/history.ts";
import { forgetRule, recordRuleTurns } from "./store/record-turns.ts";
import { ruleLastRuns, ruleStandings, rulesToResume } from "./store/standings.ts";
import { watchRuns } from "./store/watch-runs.ts";
import { RULES } from "./watcher-name.ts";

export const ruleOperations = {
  reads: { ruleStandings, rulesToResume, ruleLastRuns, listOccurrences, occurrencesBetween, hasOccurrencesBefore },
  writes: { recordRuleTurns, forgetRule, pruneOccurrences },
  watchers: { [RULES]: watchRuns },
};

export type RuleStore = Store & Calls<typeof ruleOperations.reads & typeof ruleOperations.writes>;
