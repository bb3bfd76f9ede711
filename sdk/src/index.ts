export { z } from "zod";
export { type Activity, defineActivity, type InputSchema } from "./activity.ts";
export {
  type Accepted,
  type ByteSender,
  type Channel,
  type ChannelHandle,
  type ChannelReceiver,
  type ChannelSender,
  type Cursor,
  type Delivery,
  type Destination,
  defineChannel,
  type Inbox,
  type ListeningReceiver,
  type Message,
  type PollingReceiver,
  type RecordDelivery,
  type RecordSender,
} from "./channel.ts";
export { type Duration, parseDuration } from "./duration.ts";
export {
  type Attempt,
  type AttemptOutcome,
  type Conversion,
  type Delivered,
  defineExtension,
  type Extension,
  type InputFile,
  type Output,
} from "./extension.ts";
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
export type {
  EnqueueOptions,
  Job,
  JobLog,
  Occurrence,
  PluginState,
  Priority,
  Run,
  StartOptions,
  Trace,
} from "./job.ts";
export { listFew } from "./list-few.ts";
export { isLoopback } from "./loopback.ts";
export type { Addresses, Attachment, Mail } from "./mail.ts";
export { PATTERN_ERRORS_KEYWORD } from "./pattern-errors.ts";
export { fillName, fillText, fillUrl, type Placeholders, template } from "./placeholders.ts";
export { definePlugin, type Plugin } from "./plugin.ts";
export { REACH_KEYWORD, type ReachKind, reaches } from "./reach.ts";
export { SECRET_KEYWORD, secret } from "./secret.ts";
export { defineService, type Service } from "./service.ts";
export { defineSetup, type Setup, type SetupDefinition } from "./setup.ts";
export { timespan } from "./timespan.ts";
export { PermanentError, RetryLater, Snooze } from "./verdicts.ts";
