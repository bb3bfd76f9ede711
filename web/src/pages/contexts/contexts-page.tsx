import type { ContextView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { DefinitionEditor } from "../../definitions/editor.tsx";
import { NewLink } from "../../definitions/new-link.tsx";
import { namesAt } from "../../forms/suggesting-input.tsx";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { Heading } from "../../parts/heading.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { link, NEW, type Route } from "../../shell/route.ts";
import { hints, labels, t } from "./texts.ts";
import "./contexts.css";

const HOME = ["admin", "contexts"];
const SYSTEM = "system";

/** `given` is what the context has without listing it. */
function entries(given: string | false, listed: string[] = []): VNode {
  return (
    <>
      {(given || listed.length === 0) && <div class="quiet">{given || words.none}</div>}
      {listed.map((entry) => (
        <div key={entry}>{entry}</div>
      ))}
    </>
  );
}

function ContextList(): VNode {
  const contexts = useLive({
    ...sources.definitions<ContextView>("context"),
    changedBy: ({ name }) => name === "definition",
  });
  return (
    <>
      <Heading title={words.contexts}>
        <NewLink home={HOME} label={t.create} />
      </Heading>
      <Card title={t.mayUse}>
        <LiveTable
          class="contexts"
          of={contexts}
          empty={words.none}
          keyOf={({ name }) => name}
          columns={[
            { label: words.context, cell: ({ name }) => <a href={link(...HOME, name)}>{name}</a> },
            {
              label: words.plugins,
              cell: ({ spec }) =>
                entries(!spec.plugins && t.background, [...(spec.plugins ?? []), ...spec.privileged.map(t.privileged)]),
            },
            { label: words.secrets, cell: ({ name, spec }) => entries(name === SYSTEM && words.all, spec.secrets) },
            {
              label: labels.hosts,
              cell: ({ name, spec }) => entries((name === SYSTEM || !spec.hosts) && t.publicHosts, spec.hosts),
            },
            {
              label: labels.folders,
              cell: ({ spec }) => entries(t.projects, [...spec.folders, ...spec.readOnlyFolders.map(t.readOnly)]),
            },
            { label: words.queues, cell: ({ name, status }) => entries(name === SYSTEM && t.allOthers, status.queues) },
          ]}
        />
      </Card>
    </>
  );
}

export default function ContextsPage({ path: [name] }: Route): VNode {
  if (!name) return <ContextList />;
  return (
    <>
      <Heading title={name === NEW ? t.create : name} within={{ label: words.contexts, href: link(...HOME) }} />
      <DefinitionEditor
        kind="context"
        name={name}
        home={HOME}
        permanent={name === SYSTEM}
        labels={labels}
        hints={hints}
        suggestions={{ plugins: namesAt("/plugins"), secrets: namesAt("/secrets"), privileged: namesAt("/activities") }}
        panels={[
          { title: t.code, fields: ["plugins", "privileged", "secrets"] },
          { title: t.reach, fields: ["hosts", "folders", "readOnlyFolders"] },
        ]}
      />
    </>
  );
}
