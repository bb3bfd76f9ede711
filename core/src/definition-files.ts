import { existsSync } from "node:fs";
import type { Applied } from "@millrace/sdk/api";
import { type ApplyMode, applyDocuments } from "./kernel/definitions/apply.ts";
import type { Kernel } from "./kernel/kernel.ts";
import type { Deed, Gate } from "./routing/gate.ts";

/** A bad file is reported and passed over: the database still has the version that worked. */
export async function applyDefinitionFiles(kernel: Kernel, gate: Gate, folder: string, mode: ApplyMode): Promise<void> {
  if (!existsSync(folder)) return;
  const { store, definitions, log } = kernel;
  const { readDefinitionFiles } = await import("./kernel/definitions/files.ts");
  const { remarksOn } = await import("./kernel/definitions/remarks.ts");
  const { documents, problems } = await readDefinitionFiles([folder]);
  const record = (change: Omit<Deed, "action">): Promise<void> =>
    gate.record({ id: null, name: "definition files" }, { action: "applyDefinitions", ...change });
  for (const problem of problems) log.error(`a definition file was not applied: ${problem}`);

  const results = await applyDocuments(store, definitions, documents, mode, record);
  for (const [index, remarks] of remarksOn(documents, results).entries()) {
    const { kind, name, result } = results[index] as Applied;
    const [fields, headline] = [{ kind, definition: name, result }, `${kind} ${JSON.stringify(name)}: ${result}`];
    if (remarks.length === 0) log[result === "unchanged" ? "debug" : "info"](fields, headline);
    for (const { level, text } of remarks) log[level](fields, `${headline}: ${text}`);
  }
}
