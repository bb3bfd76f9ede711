export { z } from "zod";
export { type Activity, defineActivity, type InputSchema } from "./activity.ts";
export { type Duration, parseDuration } from "./duration.ts";
export { type Attempt, type AttemptOutcome, defineExtension, type Extension } from "./extension.ts";
export {
  DataError,
  defineFormat,
  type FaultyRecord,
  type Format,
  type FormatReader,
  type FormatSource,
  type FormatTarget,
  type FormatWriter,
  type ReadRecord,
  type SoundRecord,
} from "./format.ts";
export type { EnqueueOptions, Job, JobLog, PluginState, Priority } from "./job.ts";
export { definePlugin, type Plugin } from "./plugin.ts";
export { SECRET_KEYWORD, secret } from "./secret.ts";
export { PermanentError, Snooze } from "./verdicts.ts";
