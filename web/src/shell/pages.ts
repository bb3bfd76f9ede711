import {
  AlarmClock,
  ArrowRightLeft,
  CalendarDays,
  ChartNoAxesGantt,
  Gauge,
  Layers,
  ListChecks,
  Network,
  Settings,
  Workflow,
} from "lucide";
import { ADMIN_PAGES } from "./admin-pages.ts";
import type { Ability } from "./me.ts";
import { page } from "./page-entry.ts";
import { BACKUPS } from "./route.ts";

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

/** Short addresses, such as those in alerts, with the path that each stands for and who may go there. */
export const SHORTCUTS = new Map<string, { path: readonly string[]; needs: Ability }>([
  ["backups", { path: ["profiles", BACKUPS], needs: "operate" }],
  ...ADMIN_PAGES.flatMap(({ name, needs }) => (needs ? [[name, { path: ["admin", name], needs }] as const] : [])),
]);
