import type { ChannelView, DefinitionView, FormatView, ProfileStatus } from "@millrace/sdk/api";
import type { ServerEvent } from "../../live/events.ts";
import * as sources from "../../live/sources.ts";
import type { Source } from "../../live/use-live.ts";
import { link } from "../../shell/route.ts";

/** That of every job which converts an input. */
export const CONVERT = "system.profile";

export type Profile = Omit<DefinitionView, "spec" | "status"> & {
  spec: {
    description?: string;
    receive: { channel: string; verify?: unknown };
    parse?: { format: string };
    map?: object;
    store?: { channel: string };
    format?: { format: string };
    deliver: { channel: string }[];
    backup: { index: boolean };
  };
  status: ProfileStatus;
};

const convertsChanged = (event: ServerEvent): boolean =>
  event.name === "jobs" && event.data.changes.some(({ activity }) => activity === CONVERT);

/** A profile's status follows its jobs. */
function withStatus<Value>(source: Source<Value>): Source<Value> {
  return { ...source, changedBy: (event) => convertsChanged(event) || Boolean(source.changedBy?.(event)), rest: 2000 };
}

export const allProfiles = withStatus(sources.definitions<Profile>("profile"));
export const oneProfile = (name: string): Source<Profile> => withStatus(sources.definition("profile", name));

/** To where its broken jobs can be restarted, or for a viewer at least seen. */
export const brokenLink = (profile: string, operates: boolean): string =>
  operates ? link("profiles", profile, "backups", { state: "broken" }) : link("jobs", { state: "broken", profile });

export const channels: Source<ChannelView[]> = { key: "channels", load: (api) => api.all("/channels"), held: true };
export const formats: Source<FormatView[]> = { key: "formats", load: (api) => api.all("/formats"), held: true };
