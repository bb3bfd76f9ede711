import type { ContextView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { ActionDialog } from "../../parts/dialog.tsx";

type Spec = ContextView["spec"];

const LISTS: { field: keyof Spec; label: string; whenEmpty: string }[] = [
  { field: "plugins", label: "Plugins", whenEmpty: "Those in background processing" },
  { field: "secrets", label: "Secrets", whenEmpty: "None" },
  { field: "hosts", label: "Hosts", whenEmpty: "Every public host" },
  { field: "privileged", label: "Privileged activities", whenEmpty: "Only for admins" },
  { field: "folders", label: "Folders", whenEmpty: "The project's folder" },
  { field: "readOnlyFolders", label: "Read-only folders", whenEmpty: "None" },
  { field: "databaseRoles", label: "PostgreSQL roles that may name it", whenEmpty: "Millrace's own" },
];

export const contextPath = (name: string): string => `/contexts/${encodeURIComponent(name)}`;

function linesOf(text: string): string[] | undefined {
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  return lines.length > 0 ? lines : undefined;
}

/** Edits a context as it was when the dialog opened, or makes a new one. */
export function ContextDialog({ context, onClose }: { context?: ContextView; onClose(): void }): VNode {
  const [name, setName] = useState(context?.name ?? "");
  const [edited, setEdited] = useState<Partial<Record<keyof Spec, string>>>({});
  const system = context?.name === "system";

  async function save(api: Api): Promise<void> {
    if (!context && (await api.all<ContextView>("/contexts")).some((each) => each.name === name))
      throw new Error(`The context "${name}" exists already. Choose another name.`);
    const changes = Object.entries(edited).map(([field, text]) => [field, linesOf(text)]);
    await api.send("PUT", contextPath(name), { ...context?.spec, ...Object.fromEntries(changes) }, context?.version);
  }

  const allowsNone = (field: keyof Spec): boolean =>
    !system && (field === "plugins" || field === "hosts") && context?.spec[field]?.length === 0 && !(field in edited);

  return (
    <ActionDialog
      title={context ? `Edit ${name}` : "Add a context"}
      confirm="Save context"
      change={save}
      onClose={onClose}
    >
      {!context && (
        <label class="field">
          Name
          <input required value={name} onInput={(event) => setName(event.currentTarget.value)} />
        </label>
      )}
      <p>
        Write one entry a line.{" "}
        {system
          ? "Its hosts are allowed besides every public one."
          : "Once hosts are listed, jobs reach no others; * stands for every public host."}
      </p>
      <div class="context-lists">
        {LISTS.filter(({ field }) => !system || (field !== "plugins" && field !== "secrets")).map(
          ({ field, label, whenEmpty }) => (
            <label key={field} class="field">
              {label}
              <textarea
                rows={2}
                spellcheck={false}
                placeholder={allowsNone(field) ? "None" : whenEmpty}
                value={edited[field] ?? context?.spec[field]?.join("\n") ?? ""}
                onInput={({ currentTarget: { value } }) => setEdited((was) => ({ ...was, [field]: value }))}
              />
            </label>
          ),
        )}
      </div>
    </ActionDialog>
  );
}
