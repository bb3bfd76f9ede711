import type { Language, ServiceState, ServiceView } from "@millrace/sdk/api";
import { pathOf } from "../../api/client.ts";
import type { Tone } from "../../api/job-states.ts";
import { language } from "../../i18n/language.ts";
import type { ServerEvent } from "../../live/events.ts";
import * as sources from "../../live/sources.ts";
import type { Source } from "../../live/use-live.ts";

export const MASTER = "MASTER";

type Texts = Partial<Record<Language, string>>;

export type Service = ServiceView & {
  spec: {
    title?: Texts;
    description?: Texts;
    activity?: string;
    launcher?: string;
    args?: string[];
    window?: unknown;
    timeZone?: string;
    servers?: string[];
  };
};

export const TONES: Record<ServiceState, Tone> = {
  "waiting-to-run": "scheduled",
  running: "running",
  "waiting-to-stop": "queued",
  stopped: "queued",
  disabled: "cancelled",
  "not-responding": "broken",
  "not-running": "broken",
};

/** The status has these in the settings' language, which need not be the viewer's. */
export const titleOf = ({ spec, status }: Service): string => spec.title?.[language.get()] ?? status.title;
export const descriptionOf = ({ spec, status }: Service): string | null =>
  spec.description?.[language.get()] ?? status.description;

/** It has children, and no cycles of its own. */
export const isGroup = ({ spec, status }: Service): boolean => status.kind === "system" && !spec.activity;

const changedBy = (event: ServerEvent): boolean => event.name === "definition" || sources.changed("services")(event);

export const allServices: Source<Service[]> = { key: "services", load: (api) => api.all("/services"), changedBy };

export const oneService = (sid: string): Source<Service> => ({
  key: sid,
  load: (api) => api.get(pathOf("/services", sid)),
  changedBy,
});
