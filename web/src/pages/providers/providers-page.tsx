import type { VNode } from "preact";
import { DefinitionEditor } from "../../definitions/editor.tsx";
import { NewLink } from "../../definitions/new-link.tsx";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Heading } from "../../parts/heading.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { link, NEW, type Route } from "../../shell/route.ts";
import { hints, labels, t } from "./texts.ts";

const HOME = ["admin", "providers"];

interface Provider {
  name: string;
  spec: { issuer: string; clientId: string; roles: unknown[] };
}

function ProviderList(): VNode {
  const providers = useLive(sources.definitions<Provider>("provider"));
  return (
    <>
      <Heading title={words.providers}>
        <NewLink home={HOME} label={t.create} />
      </Heading>
      <div class="card">
        <LiveTable
          of={providers}
          empty={t.empty}
          keyOf={({ name }) => name}
          columns={[
            { label: words.name, cell: ({ name }) => <a href={link(...HOME, name)}>{name}</a> },
            { label: labels.issuer, class: "long", cell: ({ spec }) => spec.issuer },
            { label: labels.clientId, cell: ({ spec }) => spec.clientId },
            {
              label: t.redirect,
              class: "long",
              cell: ({ name }) => (
                <code class="whole">{new URL(`api/v1/sign-in/providers/${name}/callback`, location.href).href}</code>
              ),
            },
          ]}
        />
      </div>
    </>
  );
}

export default function ProvidersPage({ path: [name] }: Route): VNode {
  if (!name) return <ProviderList />;
  return (
    <>
      <Heading title={name === NEW ? t.create : name} within={{ label: words.providers, href: link(...HOME) }} />
      <DefinitionEditor
        kind="provider"
        name={name}
        home={HOME}
        labels={labels}
        hints={hints}
        panels={[
          { title: "OpenID Connect", fields: ["issuer", "clientId", "clientAuth", "label", "clientSecret", "scopes"] },
          { title: t.access, fields: ["roles"] },
        ]}
      />
    </>
  );
}
