import type { ServiceAction } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { type Api, pathOf } from "../../api/client.ts";
import { ActionButton, ConfirmButton } from "../../parts/buttons.tsx";
import { MASTER, type Service } from "./service.ts";
import { t } from "./texts.ts";

const ALL: ServiceAction[] = ["run", "resume", "enable", "stop", "disable"];

/** Those that the node says would change something now. A row of the tree leaves `disable` to the service's page. */
export function ServiceActions({ service: { name, status }, inRow }: { service: Service; inRow?: boolean }): VNode {
  function button(action: ServiceAction): VNode {
    const looks = { label: t[action], of: inRow ? name : undefined };
    const change = (api: Api): Promise<unknown> => api.send("POST", pathOf("/services", name, action));
    if (action !== "stop" && action !== "disable")
      return <ActionButton key={action} {...looks} primary={!inRow && action !== "run"} change={change} />;
    return (
      <ConfirmButton
        key={action}
        {...looks}
        title={`${t[action]} ${name}?`}
        confirm={t[`${action}Service`]}
        destructive
        change={change}
      >
        <p>
          {t[`${action}Means`]} {status.children > 0 && t.withSubtree}
        </p>
        {name === MASTER && action === "stop" && <p class="notice queued">{t.holdsAll}</p>}
      </ConfirmButton>
    );
  }
  return <>{ALL.filter((action) => status.actions.includes(action) && !(inRow && action === "disable")).map(button)}</>;
}
