import type { VNode } from "preact";
import { AuditPage } from "../pages/audit/audit-page.tsx";
import { ContextsPage } from "../pages/contexts/contexts-page.tsx";
import { SecretsPage } from "../pages/secrets/secrets-page.tsx";
import { TokensPage } from "../pages/tokens/tokens-page.tsx";
import { UsersPage } from "../pages/users/users-page.tsx";
import { Heading } from "../parts/heading.tsx";
import { type AdminQuery, links } from "./route.ts";

interface AdminPage {
  /** Its address is `#/admin/<name>`. */
  name: string;
  label: string;
  Page(props: { query: AdminQuery }): VNode;
}

/** The pages that only admins see, in the order of their tabs. */
const PAGES: AdminPage[] = [
  { name: "users", label: "Users", Page: UsersPage },
  { name: "tokens", label: "Tokens", Page: TokensPage },
  { name: "contexts", label: "Contexts", Page: ContextsPage },
  { name: "secrets", label: "Secrets", Page: SecretsPage },
  { name: "audit", label: "Audit", Page: AuditPage },
];

export function AdminSection({ name = PAGES[0]?.name, query }: { name?: string; query: AdminQuery }): VNode {
  const current = PAGES.find((page) => page.name === name);
  return (
    <>
      <nav class="tabs" aria-label="Admin">
        {PAGES.map((page) => (
          <a key={page.name} href={links.admin(page.name)} aria-current={page === current ? "page" : undefined}>
            {page.label}
          </a>
        ))}
      </nav>
      {current ? <current.Page query={query} /> : <Heading title="There is no page at this address" />}
    </>
  );
}
