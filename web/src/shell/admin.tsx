import type { VNode } from "preact";
import { words } from "../i18n/words.ts";
import { Heading } from "../parts/heading.tsx";
import { Tabs } from "../parts/tabs.tsx";
import { ADMIN_PAGES } from "./admin-pages.ts";
import { may, useMe } from "./me.ts";
import { link, type Route } from "./route.ts";
import { t } from "./texts.ts";

export default function AdminSection({ path: [name, ...path], query }: Route): VNode {
  const current = name ? ADMIN_PAGES.find((page) => page.name === name) : ADMIN_PAGES[0];
  const me = useMe();
  const tabs = ADMIN_PAGES.filter(({ needs = "administer" }) => may(me, needs)).map((page) => ({
    label: words[page.name],
    href: page.needs ? link(page.name) : link("admin", page.name),
    current: page === current,
  }));
  return (
    <>
      <Tabs label={words.admin} tabs={tabs} />
      {current ? <current.Page key={path[0]} path={path} query={query} /> : <Heading title={t.noPage} />}
    </>
  );
}
