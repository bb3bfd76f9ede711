import type { VNode } from "preact";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { LoadStatus } from "../../parts/failure.tsx";

export function FailedPlugins(): VNode {
  const plugins = useLive(sources.plugins);
  return (
    <>
      {plugins.error && <LoadStatus of={plugins} />}
      {plugins.value?.map(
        ({ name, file, state, error }) =>
          state === "failed" && (
            <section key={file} class="notice broken failed-plugin" aria-label={`Plugin ${name}`}>
              <strong>The plugin {name} failed to load</strong>
              {error && <code>{error.line === null ? error.file : `${error.file}:${error.line}`}</code>}
              {error && <pre>{error.message}</pre>}
            </section>
          ),
      )}
    </>
  );
}
