import type { RuleView } from "@millrace/sdk/api";
import { Play } from "lucide";
import type { VNode } from "preact";
import { pathOf } from "../../api/client.ts";
import { ActionButton, DialogButton } from "../../parts/buttons.tsx";
import { lazy } from "../../parts/lazy.tsx";
import { t } from "./texts.ts";

const RunDialog = lazy(() => import("./run-dialog.tsx"));

export function RuleActions({ rule, inRow }: { rule: RuleView; inRow?: boolean }): VNode {
  const of = inRow ? rule.name : undefined;
  const verb = rule.spec.enabled ? "disable" : "enable";
  return (
    <>
      <ActionButton label={t[verb]} of={of} change={(api) => api.send("POST", pathOf("/rules", rule.name, verb))} />
      <DialogButton
        label={t.run}
        of={of}
        icon={inRow ? undefined : Play}
        primary={!inRow}
        dialog={(close) => <RunDialog rule={rule} onClose={close} />}
      />
    </>
  );
}
