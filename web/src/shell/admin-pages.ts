import { page } from "./page-entry.ts";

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
