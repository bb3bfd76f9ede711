export { type ChannelBench, type ChannelCheck, channelConformance } from "./testing/channel-conformance.ts";
export { type SendSettings, sendWith, type TakenMessage, TestInbox } from "./testing/channel-runs.ts";
export { type FormatCheck, type FormatSample, formatConformance } from "./testing/format-conformance.ts";
export { readWith, writeWith } from "./testing/format-runs.ts";
export type { TestSource } from "./testing/receiver-checks.ts";
export type { TestDestination } from "./testing/sender-checks.ts";
export type { Moment, TestJob, TestJobOptions } from "./testing/test-job.ts";
export { TestNode, type TestNodeOptions } from "./testing/test-node.ts";
