import type { ContextView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Source, useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { ActionDialog } from "../../parts/dialog.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading } from "../../parts/heading.tsx";
import { ContextDialog, contextPath } from "./context-dialog.tsx";
import { PluginSwitches } from "./plugin-switches.tsx";
import "./contexts.css";

const contexts: Source<ContextView[]> = {
  key: "contexts",
  load: async (api) => (await api.all<ContextView>("/contexts")).sort((a, b) => a.name.localeCompare(b.name)),
  changedBy: ({ name }) => name === "definition",
};

type Asked = { to: "edit"; context?: ContextView } | { to: "delete"; context: ContextView };

/** `given` is what the context has without listing it. */
function Entries({ label, given, entries = [] }: { label: string; given?: string | false; entries?: string[] }): VNode {
  return (
    <td data-label={label}>
      {(given || entries.length === 0) && <div class="context-default">{given || "None"}</div>}
      {entries.map((entry) => (
        <div key={entry}>{entry}</div>
      ))}
    </td>
  );
}

function ContextRow({ context, ask }: { context: ContextView; ask(asked: Asked): void }): VNode {
  const { name, spec, status } = context;
  const system = name === "system";
  const readOnly = spec.readOnlyFolders.map((path) => `${path} (read-only)`);
  const privileged = spec.privileged.map((activity) => `${activity} (privileged)`);
  return (
    <tr>
      <th scope="row">{name}</th>
      <Entries
        label="Plugins"
        given={!spec.plugins && "Background"}
        entries={[...(spec.plugins ?? []), ...privileged]}
      />
      <Entries label="Secrets" given={system && "All"} entries={spec.secrets} />
      <Entries label="Hosts" given={(system || !spec.hosts) && "Public hosts"} entries={spec.hosts} />
      <Entries label="Folders" given="The project's" entries={[...spec.folders, ...readOnly]} />
      <Entries label="Queues" given={system && "All others"} entries={status.queues} />
      <td class="number corner">
        {!system && (
          <button
            type="button"
            class="small"
            aria-label={`Delete ${name}`}
            onClick={() => ask({ to: "delete", context })}
          >
            Delete…
          </button>
        )}{" "}
        <button type="button" class="small" aria-label={`Edit ${name}`} onClick={() => ask({ to: "edit", context })}>
          Edit
        </button>
      </td>
    </tr>
  );
}

export function ContextsPage(): VNode {
  const loaded = useLive(contexts);
  const [asked, ask] = useState<Asked>();
  const close = (): void => ask(undefined);
  return (
    <>
      <Heading title="Contexts">
        <div class="buttons">
          <button type="button" class="primary" onClick={() => ask({ to: "edit" })}>
            Add a context…
          </button>
        </div>
      </Heading>
      <Card title="What jobs may use">
        <LoadStatus of={loaded} />
        {loaded.value && (
          <table class="contexts">
            <thead>
              <tr>
                {["Context", "Plugins", "Secrets", "Hosts", "Folders", "Queues"].map((label) => (
                  <th key={label}>{label}</th>
                ))}
                <td />
              </tr>
            </thead>
            <tbody>
              {loaded.value.map((context) => (
                <ContextRow key={context.name} context={context} ask={ask} />
              ))}
            </tbody>
          </table>
        )}
      </Card>
      <PluginSwitches />
      {asked?.to === "edit" && <ContextDialog context={asked.context} onClose={close} />}
      {asked?.to === "delete" && (
        <ActionDialog
          title={`Delete ${asked.context.name}`}
          confirm="Delete context"
          destructive
          change={(api) => api.send("DELETE", contextPath(asked.context.name), undefined, asked.context.version)}
          onClose={close}
        >
          <p>No new job can run in it. Its versions are kept.</p>
        </ActionDialog>
      )}
    </>
  );
}
