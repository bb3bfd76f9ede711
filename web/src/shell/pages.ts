import {
  AlarmClock,
  ArrowRightLeft,
  CalendarDays,
  ChartNoAxesGantt,
  Gauge,
  type IconNode,
  Layers,
  ListChecks,
  Network,
  Settings,
  Workflow,
} from "lucide";
import type { FunctionComponent } from "preact";
import type { words } from "../i18n/words.ts";
import { lazy } from "../parts/lazy.tsx";
import type { Ability } from "./me.ts";
import { BACKUPS, type Route } from "./route.ts";

type Word = { [Key in keyof typeof words]: (typeof words)[Key] extends string ? Key : never }[keyof typeof words];

export interface PageEntry {
  /** Its address is `#/<name>`, and its label the word of this name. */
  name: Word;
  icon?: IconNode;
  needs?: Ability;
  Page: FunctionComponent<Route>;
}

const page = (name: Word, load: Parameters<typeof lazy<Route>>[0], icon?: IconNode, needs?: Ability): PageEntry => ({
  name,
  icon,
  needs,
  Page: lazy(load),
});

/** In the order of the navigation. The first that a role may see is its home. */
export const PAGES = [
  page("start", () => import("../pages/start/start-page.tsx"), Gauge, "watch"),
  page("jobs", () => import("../pages/jobs/index.tsx"), ListChecks),
  page("queues", () => import("../pages/queues/index.tsx"), Layers, "watch"),
  page("rules", () => import("../pages/rules/index.tsx"), AlarmClock, "watch"),
  page("schedule", () => import("../pages/schedule/schedule-page.tsx"), ChartNoAxesGantt, "watch"),
  page("calendars", () => import("../pages/calendars/calendars-page.tsx"), CalendarDays, "watch"),
  page("flows", () => import("../pages/flows/index.tsx"), Workflow, "watch"),
  page("profiles", () => import("../pages/profiles/index.tsx"), ArrowRightLeft, "watch"),
  page("services", () => import("../pages/services/index.tsx"), Network, "watch"),
  page("admin", () => import("./admin.tsx"), Settings, "administer"),
];

/** Below `#/admin`, in the order of their tabs. One that names what it needs is open to other roles by a shortcut. */
export const ADMIN_PAGES = [
  page("plugins", () => import("../pages/plugins/plugins-page.tsx")),
  page("contexts", () => import("../pages/contexts/contexts-page.tsx")),
  page("secrets", () => import("../pages/secrets/secrets-page.tsx")),
  page("users", () => import("../pages/users/users-page.tsx")),
  page("tokens", () => import("../pages/tokens/tokens-page.tsx")),
  page("providers", () => import("../pages/providers/providers-page.tsx")),
  page("settings", () => import("../pages/settings/settings-page.tsx")),
  page("alerts", () => import("../pages/alerts/alerts-page.tsx"), undefined, "watch"),
  page("mail", () => import("../pages/mail/mail-page.tsx"), undefined, "operate"),
  page("changes", () => import("../pages/changes/changes-page.tsx"), undefined, "watch"),
  page("definitions", () => import("../pages/transfer/transfer-page.tsx")),
  page("audit", () => import("../pages/audit/audit-page.tsx")),
  page("api", () => import("../pages/reference/reference-page.tsx")),
];

/** Short addresses, such as those in alerts, with the path that each stands for and who may go there. */
export const SHORTCUTS = new Map<string, { path: readonly string[]; needs: Ability }>([
  ["backups", { path: ["profiles", BACKUPS], needs: "operate" }],
  ...ADMIN_PAGES.flatMap(({ name, needs }) => (needs ? [[name, { path: ["admin", name], needs }] as const] : [])),
]);
