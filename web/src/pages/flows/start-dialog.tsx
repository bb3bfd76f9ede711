import type { RunView, StartedRun } from "@millrace/sdk/api";
import { ownField } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Api, pathOf } from "../../api/client.ts";
import { bodySchema } from "../../api/openapi.ts";
import { faultsOf } from "../../forms/form-context.ts";
import { Properties } from "../../forms/object-input.tsx";
import { SchemaForm, ValueForm } from "../../forms/schema-form.tsx";
import { blankOf } from "../../forms/shape.ts";
import { useLive } from "../../live/use-live.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { runLink } from "./runs.tsx";
import * as sources from "./sources.ts";
import { START_WIDGETS, startHints, startLabels } from "./start-fields.tsx";
import { parametersSchema } from "./task-input.tsx";
import { t } from "./texts.ts";

export default function StartDialog({ name, like, onClose }: { name: string; like?: RunView; onClose(): void }): VNode {
  const flow = useLive({ ...sources.flow(name), held: true });
  const schema = useLive(bodySchema("startRun")).value;
  const [typed, setInput] = useState<unknown>();
  const [options, setOptions] = useState<unknown>(like ? { batch: like.batchId } : {});
  const spec = flow.value?.spec;
  const parameters = parametersSchema(spec?.parameters ?? {});
  // What an unticked checkbox says must be sent too.
  const usual = Object.entries(Object(blankOf(parameters, parameters))).filter(([, value]) => value === false);
  // A rule's files may have given it some that the flow does not declare.
  const earlier = Object.entries(like?.parameters ?? {}).filter(([key]) => ownField(spec?.parameters, key));
  const input = typed ?? Object.fromEntries([...usual, ...earlier]);

  async function start(api: Api): Promise<void> {
    const body = { ...Object(options), input, confirmed: spec?.confirm };
    const { id } = await api.send<StartedRun>("POST", pathOf("/flows", name, "runs"), body);
    location.assign(runLink({ flow: name, id }));
  }

  return (
    <ActionDialog
      title={t.startTitle(name)}
      confirm={spec?.confirm ? t.confirmStart : t.startRun}
      wide
      change={start}
      onClose={onClose}
    >
      {(error) => (
        <>
          <LoadStatus of={flow} />
          {spec?.confirm && (
            <p class="notice queued">
              <strong>{t.asksConfirmation}</strong> {spec.description}
            </p>
          )}
          {spec && Object.keys(spec.parameters).length > 0 && (
            <ValueForm
              label={t.parameters}
              schema={parameters}
              value={input}
              onChange={setInput}
              faults={faultsOf(error, "input")}
            />
          )}
          {schema && (
            <SchemaForm
              schema={schema}
              value={options}
              onChange={setOptions}
              faults={faultsOf(error).filter(({ field }) => !field.startsWith("input"))}
              labels={startLabels}
              hints={startHints}
              widgets={START_WIDGETS}
            >
              <Properties
                schema={schema}
                path={[]}
                only={["batch", "revision", "deadline", "priority"]}
                value={options}
                onChange={setOptions}
              />
            </SchemaForm>
          )}
        </>
      )}
    </ActionDialog>
  );
}
