import type { RuleView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Api, pathOf } from "../../api/client.ts";
import { JsonInput } from "../../forms/code-input.tsx";
import { faultsOf } from "../../forms/form-context.ts";
import { SchemaForm } from "../../forms/schema-form.tsx";
import { words } from "../../i18n/words.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { useMay } from "../../shell/me.ts";
import { taskOf } from "./standing.ts";
import { t } from "./texts.ts";

export default function RunDialog({ rule, onClose }: { rule: RuleView; onClose(): void }): VNode {
  const administers = useMay("administer");
  const [input, setInput] = useState<unknown>();
  const { name, spec } = rule;
  const run = (api: Api): Promise<unknown> =>
    api.send("POST", pathOf("/rules", name, "run"), { confirmed: spec.confirm, input });
  return (
    <ActionDialog
      title={t.runTitle(name)}
      confirm={spec.confirm ? t.confirmRun : t.runNow}
      change={run}
      onClose={onClose}
    >
      {(error) => (
        <>
          {spec.confirm && (
            <p class="notice queued">
              <strong>{t.asksConfirmation}</strong> {spec.description}
            </p>
          )}
          <p>
            {t.runMeans(taskOf(rule).name)} {Boolean(spec.files) && t.needsFiles}
          </p>
          {administers && (
            <details class="more-fields">
              <summary>{t.otherInput}</summary>
              <SchemaForm schema={{}} value={input} onChange={setInput} faults={faultsOf(error, "input")}>
                <JsonInput
                  schema={{ description: t.otherInputMeans }}
                  path={[]}
                  label={words.input}
                  required={false}
                  value={input}
                  onChange={setInput}
                />
              </SchemaForm>
            </details>
          )}
        </>
      )}
    </ActionDialog>
  );
}
