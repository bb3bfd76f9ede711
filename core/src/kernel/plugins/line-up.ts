import type { LoadError } from "../../runner/messages.ts";
import type { Inspected, Loaded } from "./inspect.ts";

/** One that has loaded may have a `setback`: the fault of a newer version, which therefore does not serve. */
export type LinedUp = (Loaded & { setback?: LoadError }) | Exclude<Inspected, Loaded>;

export const hasLoaded = (plugin: LinedUp): plugin is Extract<LinedUp, Loaded> => "manifest" in plugin;

/** Decides which of the plugins serve: one of each name, and the `earlier` version of any whose new one cannot. */
export function lineUp(inspected: Inspected[], earlier: LinedUp[], shortPath: (file: string) => string): LinedUp[] {
  let lined: LinedUp[] = [];

  /** Makes room for it, or says why there is none. */
  function clashOf({ manifest: { name }, at }: Loaded): LoadError | undefined {
    const first = lined.filter(hasLoaded).find(({ manifest }) => manifest.name === name);
    if (!first) return undefined;
    // A release that bundles a new plugin must not put a project's own out of service.
    if (first.source.kind === "bundled" && name !== "core") {
      lined = lined.filter((each) => each !== first);
      return undefined;
    }
    const other = first.source.kind === "bundled" ? "a bundled plugin" : shortPath(first.at.file);
    return { ...at, message: `its name "${name}" clashes with that of ${other}. Rename one.` };
  }

  for (const plugin of inspected) {
    const error = "error" in plugin ? plugin.error : clashOf(plugin);
    const old = earlier.filter(hasLoaded).find(({ source }) => source.specifier === plugin.source.specifier);
    if (!error) lined.push(plugin);
    else if (old && !clashOf(old)) lined.push({ ...old, setback: error });
    else lined.push({ source: plugin.source, error });
  }
  return lined;
}
