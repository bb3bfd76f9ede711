import { readFileSync } from "node:fs";
import type { Manifest } from "../../runner/messages.ts";
import type { Loaded } from "./inspect.ts";

/** What the bundled plugins offer is known from the build, so a start need not inspect them. */
export function bundledPlugins(): Loaded[] {
  const manifests: Manifest[] = JSON.parse(readFileSync(new URL("./bundled-plugins.json", import.meta.url), "utf8"));
  return manifests.map((manifest) => ({
    source: { kind: "bundled", specifier: manifest.name },
    manifest,
    at: { file: manifest.name, line: null },
  }));
}
