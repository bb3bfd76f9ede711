export { type FormatCheck, type FormatSample, formatConformance } from "./testing/format-conformance.ts";
export { readWith, writeWith } from "./testing/format-runs.ts";
