import type { RuleView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { words } from "../../i18n/words.ts";
import { unlessGone, useLive } from "../../live/use-live.ts";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading, listOf } from "../../parts/heading.tsx";
import { lazy } from "../../parts/lazy.tsx";
import { Tabs } from "../../parts/tabs.tsx";
import { useMay } from "../../shell/me.ts";
import { link, NEW } from "../../shell/route.ts";
import { RuleActions } from "./actions.tsx";
import { DisabledBadge } from "./facts.tsx";
import { History } from "./history.tsx";
import { Overview } from "./overview.tsx";
import * as sources from "./sources.ts";
import { t } from "./texts.ts";

const RuleEditor = lazy(() => import("./editor/rule-editor.tsx"));

const ProcessedFiles = lazy(() => import("./processed-files.tsx"));

export function NewRulePage(): VNode {
  return (
    <>
      <Heading title={t.create} within={listOf("rules")} />
      <RuleEditor name={NEW} />
    </>
  );
}

function Body({ rule, tab }: { rule: RuleView; tab?: string }): VNode {
  if (tab === "occurrences") return <History rule={rule} />;
  if (tab === "files") return <ProcessedFiles rule={rule.name} />;
  return <Overview rule={rule} />;
}

export function RulePage({ name, tab }: { name: string; tab?: string }): VNode {
  const operates = useMay("operate");
  const loaded = useLive(sources.rule(name));
  const rule = unlessGone(loaded);
  const tabs = {
    occurrences: t.occurrences,
    ...(operates && Boolean(rule?.spec.files) && { files: t.processedFiles }),
    definition: words.definition,
  };
  return (
    <>
      <Heading title={name} within={listOf("rules")}>
        {rule && <DisabledBadge rule={rule} />}
        <div class="buttons">{rule && operates && <RuleActions rule={rule} />}</div>
      </Heading>
      <Tabs
        label={name}
        tabs={[
          { label: words.overview, href: link("rules", name), current: !tab },
          ...Object.entries(tabs).map(([to, label]) => ({ label, href: link("rules", name, to), current: to === tab })),
        ]}
      />
      {tab === "definition" ? <RuleEditor name={name} saved={rule} /> : <LoadStatus of={loaded} />}
      {rule && tab !== "definition" && <Body rule={rule} tab={tab} />}
    </>
  );
}
