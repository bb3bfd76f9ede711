import type { DefinitionView } from "@millrace/sdk/api";
import type { Fields } from "@millrace/sdk/json";
import type { ComponentType, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Api, refusedWith } from "../api/client.ts";
import { bodySchema } from "../api/openapi.ts";
import { type FormOptions, faultsOf } from "../forms/form-context.ts";
import { TextInput } from "../forms/scalars.tsx";
import { type Schema, withoutDescriptions } from "../forms/schema.ts";
import { isReadable, SchemaForm } from "../forms/schema-form.tsx";
import { blankOf } from "../forms/shape.ts";
import { language } from "../i18n/language.ts";
import { words } from "../i18n/words.ts";
import * as sources from "../live/sources.ts";
import { useAction } from "../live/use-action.ts";
import { useLive } from "../live/use-live.ts";
import { ConfirmButton } from "../parts/buttons.tsx";
import { Failure, LoadStatus } from "../parts/failure.tsx";
import { lazy } from "../parts/lazy.tsx";
import { Segments } from "../parts/tabs.tsx";
import { useMay } from "../shell/me.ts";
import { link, NEW } from "../shell/route.ts";
import { Conflict } from "./conflict.tsx";
import { same } from "./merge.ts";
import { type Panel, Panels } from "./panels.tsx";
import { t } from "./texts.ts";
import { useEdit } from "./use-edit.ts";
import { withUsualFields } from "./usual-fields.ts";
import "./definitions.css";

const YamlInput = lazy(() => import("./yaml-input.tsx"));
const Versions = lazy(() => import("./versions.tsx"));

export interface EditorProps extends FormOptions {
  /** `queue`: it is at `/queues/{name}`, and its schema is that of the operation `saveQueue`. */
  kind: string;
  /** `NEW` makes one. */
  name: string;
  /** The address of the kind's list, such as `["admin", "contexts"]`; each definition is below it. The default is `[kind + "s"]`. */
  home?: string[];
  panels?: Panel[];
  /** What a new one starts as. */
  initial?: Fields;
  /** Built in: there is no offer to delete it. */
  permanent?: boolean;
  /** Fields that the form leaves as they are, and does not show. */
  omit?: string[];
  /** Stays in view beside the whole form or its YAML, and works for those who cannot edit too. */
  Beside?: ComponentType<{ name: string; spec: unknown }>;
}

/** The one editor for every kind of definition. Others than admins see the definition, and cannot change it. */
export function DefinitionEditor(props: EditorProps): VNode {
  const { kind, name } = props;
  const schema = useLive(bodySchema(`save${kind.replace(/^./, (first) => first.toUpperCase())}`));
  const stored = useLive<DefinitionView | null>(
    name === NEW ? { key: NEW, load: async () => null } : sources.definition(kind, name),
  );
  if (!schema.value || stored.value === undefined) return <LoadStatus of={schema.value ? stored : schema} />;
  return (
    <Editor
      key={name}
      {...props}
      schema={schema.value}
      stored={stored.value ?? undefined}
      gone={refusedWith(stored.error, 404)}
    />
  );
}

type Loaded = { schema: Schema; stored?: DefinitionView; gone: boolean };

function Editor({
  kind,
  name,
  home = [`${kind}s`],
  panels = [],
  initial,
  permanent,
  omit = [],
  Beside,
  schema,
  stored,
  gone,
  ...options
}: EditorProps & Loaded): VNode {
  const administers = useMay("administer");
  const form = useRef<HTMLFormElement>(null);
  const saving = useAction();
  const [view, setView] = useState<"form" | "yaml" | "versions">("form");
  const [edit, setEdit] = useEdit(`${kind} ${name}`);
  const [answer, setAnswer] = useState<DefinitionView>();
  const [undescribed] = useState(() => withoutDescriptions(schema));
  const [blank] = useState(() => initial ?? blankOf(schema, schema));
  // The answer to a save is ahead of the next load.
  const current = answer && answer.version >= (stored?.version ?? 0) ? answer : stored;
  const draft = edit ?? { base: current, name: current?.name ?? "", spec: current?.spec ?? blank };
  // Version 0 is on offer, and has never been saved.
  const unsaved = !current?.version || !same(draft.spec, draft.base?.spec);
  const overtaken = current && draft.base && current.version > draft.base.version && !saving.busy;
  const path = sources.definitionPath(kind, draft.name);
  const setSpec = (spec: unknown): void => setEdit({ ...draft, spec });

  async function save(api: Api): Promise<void> {
    const saved = await api.send<DefinitionView>("PUT", path, draft.spec ?? {}, gone ? 0 : (draft.base?.version ?? 0));
    setEdit(undefined);
    setAnswer(saved);
    if (name === NEW) location.replace(link(...home, saved.name));
  }

  async function remove(api: Api): Promise<void> {
    await api.send("DELETE", path, undefined, current?.version);
    setEdit(undefined);
    location.replace(link(...home));
  }

  function submit(event: Event): void {
    event.preventDefault();
    saving.run(async (api) => {
      if (!draft.name) throw new Error(t.needsName);
      await save(api);
    });
  }

  const views = {
    form: words.form,
    yaml: "YAML",
    ...(Boolean(current?.version) && administers && { versions: t.versions }),
  };
  const faults = faultsOf(saving.error);
  return (
    <form ref={form} class="editor stack" onSubmit={submit}>
      <div class="spread">
        <Segments
          label={words.view}
          choices={views}
          value={view}
          onChoice={(to) => isReadable(form.current) && setView(to)}
        />
        {current && administers && !permanent && !gone && (
          <ConfirmButton
            label={words.delete}
            title={t.deleteTitle(name)}
            confirm={words.delete}
            destructive
            change={remove}
          >
            <p>{t.deleteMeans}</p>
          </ConfirmButton>
        )}
      </div>
      {gone && <p class="notice queued">{t.deletedMeanwhile}</p>}
      {overtaken && (
        <Conflict
          base={draft.base?.spec}
          mine={draft.spec}
          theirs={current}
          onMerged={(spec) => setEdit({ ...draft, base: current, spec })}
        />
      )}
      {view === "versions" && current ? (
        <Versions path={path} current={current} />
      ) : (
        <div class={Beside && "split beside"}>
          <fieldset disabled={!administers || saving.busy}>
            <SchemaForm
              {...withUsualFields(options)}
              schema={language.get() === "en" ? schema : undescribed}
              value={draft.spec}
              onChange={setSpec}
              faults={faults}
            >
              {!current && (
                <div class="card padded fields">
                  <TextInput
                    schema={{}}
                    path={["name"]}
                    label={words.name}
                    required
                    value={draft.name}
                    onChange={(typed) => setEdit({ ...draft, name: String(typed) })}
                  />
                </div>
              )}
              {view === "yaml" ? (
                <YamlInput value={draft.spec} onChange={setSpec} />
              ) : (
                <Panels panels={panels} omit={omit} onChange={setSpec} />
              )}
            </SchemaForm>
          </fieldset>
          {Beside && <Beside name={name} spec={draft.spec} />}
        </div>
      )}
      {administers && view !== "versions" && (
        <div class="save-bar">
          {!(refusedWith(saving.error, 412) && current) && <Failure error={saving.error} />}
          <span class="quiet" aria-live="polite">
            {overtaken ? t.mergeFirst : unsaved ? t.unsaved : t.savedAs(current.version)}
          </span>
          <div class="buttons">
            {edit && (
              <ConfirmButton
                label={t.discard}
                title={t.discardTitle}
                confirm={t.discardChanges}
                destructive
                change={async () => setEdit(undefined)}
              >
                <p>{t.discardMeans}</p>
              </ConfirmButton>
            )}
            <button type="submit" class="primary" aria-busy={saving.busy}>
              {words.save}
            </button>
          </div>
        </div>
      )}
    </form>
  );
}
