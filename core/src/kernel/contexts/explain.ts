import type { Why } from "@millrace/sdk/api";
import { pluginOf } from "../plugins/names.ts";
import type { Bar } from "./contexts.ts";

export function explainBar(reason: Bar, { context, activity }: { context: string; activity: string }): Why {
  const plugin = pluginOf(activity);
  const messages: Record<Bar, string> = {
    "context-missing": `The context "${context}" has been deleted. Define it again, or cancel the job.`,
    "plugin-not-in-context": `The context "${context}" no longer has the plugin "${plugin}". Add it to the context's plugins, or cancel the job.`,
    "plugin-switched-off": `The plugin "${plugin}" is switched off for background processing, and so is not in the context "${context}". \`millrace plugins include ${plugin}\` lets it go on.`,
  };
  return { reason, message: messages[reason] };
}
