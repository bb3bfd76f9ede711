import { currentSettings } from "../../kernel/definitions/settings.ts";
import { milliseconds } from "../../kernel/duration.ts";
import type { RetentionStep } from "../services/index.ts";
import type { RuleParts } from "./parts.ts";
import type { ruleSettings } from "./settings.ts";

const BATCH = 1000;

export function occurrenceRetention({ kernel: { clock, settings }, store }: RuleParts): RetentionStep {
  const cutOff = (): number =>
    clock.now() - milliseconds(currentSettings<typeof ruleSettings>(settings).keepOccurrences);
  return {
    name: "occurrences",
    hasExpired: () => store.hasOccurrencesBefore(cutOff()),
    removeSome: () => store.pruneOccurrences(cutOff(), BATCH),
  };
}
