import { LogOut, Menu } from "lucide";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { words } from "../i18n/words.ts";
import type { Liveness } from "../live/connection.ts";
import { Icon } from "../parts/icon.tsx";
import logo from "./logo.svg";
import { may, useMe } from "./me.ts";
import type { PageEntry } from "./page-entry.ts";
import { Preferences } from "./preferences.tsx";
import { link } from "./route.ts";
import { t } from "./texts.ts";

const TONES = { connecting: "cancelled", live: "succeeded", stale: "queued" };

interface Props {
  pages: PageEntry[];
  current?: PageEntry;
  liveness: Liveness;
  onSignOut(): void;
}

/** A column beside the page; on a phone, a bar with a menu. */
export function Navigation({ pages, current, liveness, onSignOut }: Props): VNode {
  const me = useMe();
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const close = (): void => setOpen(false);
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, []);
  return (
    <header class={open ? "side open" : "side"}>
      <div class="brand">
        <img src={logo} alt="" width="26" height="26" />
        <span>Millrace</span>
        {may(me, "watch") && (
          <span role="status" class={`badge ${TONES[liveness.kind]}`}>
            {t[liveness.kind]}
          </span>
        )}
        <button
          type="button"
          class="plain menu"
          aria-label={t.menu}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <Icon of={Menu} />
        </button>
      </div>
      <nav aria-label={t.pages}>
        {pages.map((page) => (
          <a key={page.name} href={link(page.name)} aria-current={page === current ? "page" : undefined}>
            {page.icon && <Icon of={page.icon} />}
            {words[page.name]}
          </a>
        ))}
      </nav>
      <div class="own">
        <Preferences />
        <div class="me">
          <a class="my-name" href={link("account")}>
            {me.name} <span class="quiet">{me.role}</span>
          </a>
          <button type="button" class="plain" aria-label={t.signOut} title={t.signOut} onClick={onSignOut}>
            <Icon of={LogOut} />
          </button>
        </div>
      </div>
    </header>
  );
}
