import type { PluginView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { plugins } from "../../live/sources.ts";
import { useAction } from "../../live/use-action.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { Failure, LoadStatus } from "../../parts/failure.tsx";

function PluginRow({ plugin: { name, description, background } }: { plugin: PluginView }): VNode {
  const action = useAction();
  const verb = background ? "Exclude" : "Include";
  const toggle = (): Promise<void> =>
    action.run((api) => api.send("PUT", `/plugins/${encodeURIComponent(name)}`, { background: !background }));
  return (
    <tr>
      <th scope="row">
        {name} {!background && <span class="badge queued">Switched off</span>}
        <Failure error={action.error} />
      </th>
      <td class="note">{description}</td>
      <td class="number corner">
        <button type="button" class="small" aria-label={`${verb} ${name}`} aria-busy={action.busy} onClick={toggle}>
          {verb}
        </button>
      </td>
    </tr>
  );
}

export function PluginSwitches(): VNode {
  const loaded = useLive({ ...plugins, changedBy: ({ name }) => name === "definition" });
  return (
    <Card title="Background processing">
      <p class="padded context-default">
        The jobs of an excluded plugin wait, except in a context that lists the plugin.
      </p>
      <LoadStatus of={loaded} />
      <table>
        <tbody>
          {loaded.value?.map((plugin) => plugin.state === "loaded" && <PluginRow key={plugin.name} plugin={plugin} />)}
        </tbody>
      </table>
    </Card>
  );
}
