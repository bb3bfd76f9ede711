import { bundled } from "@millrace/plugins";
import { faultOf, manifestOf } from "@millrace/sdk/executor/manifest";
import { stringifyJson } from "@millrace/sdk/json";

/** Checks the bundled plugins, and gives their manifests as JSON. The build calls it. */
export async function describeBundled(): Promise<string> {
  const manifests = [];
  for (const [name, load] of Object.entries(bundled)) {
    const plugin = (await load()).default;
    const fault = plugin.name === name ? faultOf(plugin)?.message : `it is named ${plugin.name}`;
    if (fault) throw new Error(`the bundled plugin ${name}: ${fault}`);
    manifests.push(manifestOf(plugin, true, true));
  }
  return stringifyJson(manifests);
}
