import type { Applied, DefinitionDocument } from "@millrace/sdk/api";
import type { Store } from "../../store/store.ts";
import { fingerprint } from "../fingerprint.ts";
import { quote, Refusal, unknownName } from "../refusal.ts";
import { applyOrder } from "./apply-order.ts";
import type { Definitions } from "./definitions.ts";

/** A `start` applies only texts that are new, `apply` also goes back to an earlier one, and `force` overwrites edits. */
export type ApplyMode = "start" | "apply" | "force";

type OnChange = (change: { target: string; before: unknown; after: unknown }) => unknown;

interface Situation {
  mode: ApplyMode;
  /** The file says what the database says. */
  same: boolean;
  appliedBefore: boolean;
  /** Someone has changed or deleted the definition since a file last set it. */
  edited: boolean;
}

export function decide({ mode, same, appliedBefore, edited }: Situation): "unchanged" | "kept" | "conflict" | "write" {
  if (same) return "unchanged";
  if (mode === "force") return "write";
  if (appliedBefore && (edited || mode === "start")) return "kept";
  return edited ? "conflict" : "write";
}

/** Applies the documents of definition files, each on its own, and kind by kind: a queue may name a later context. */
export async function applyDocuments(
  store: Store,
  kinds: Definitions[],
  documents: DefinitionDocument[],
  mode: ApplyMode,
  onChange: OnChange,
): Promise<Applied[]> {
  const results: Applied[] = [];
  const met = new Set<string>();
  for (const index of applyOrder(
    kinds.map(({ kind }) => kind),
    documents,
  )) {
    const document = documents[index] as DefinitionDocument;
    const { kind, name, origin } = document;
    const say = (message: string): string => (origin ? `${origin}: ${message}` : message);
    try {
      const definitions = kinds.find((each) => each.kind.name === kind);
      if (!definitions) {
        const known = kinds.map((each) => each.kind.name);
        throw Refusal.invalid({
          field: "kind",
          message: unknownName(kind, known, `The kinds are: ${known.join(", ")}.`),
        });
      }
      // Two texts would take turns, and each apply would add two versions.
      if (met.has(`${kind} ${name}`))
        throw Refusal.invalid({ field: "name", message: `${quote(name)} is given twice. Remove or rename one.` });
      met.add(`${kind} ${name}`);
      const result = await applyOne(store, definitions, document, mode, onChange);
      const note = NOTES[result];
      const warnings = note ? [] : ((await definitions.kind.warnings?.(definitions.get(name).spec)) ?? []);
      results[index] = { kind, name, result, message: note && say(note), ...(warnings.length > 0 && { warnings }) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      results[index] = { kind, name, result: "invalid", message: say(error.message), errors: error.faults };
    }
  }
  return results;
}

const NOTES: Partial<Record<Applied["result"], string>> = {
  kept: "this text was applied before, and a later change stands. `millrace apply --force` goes back to the file.",
  conflict:
    "the file has changed, and so has the definition, through the API or the UI. Compare it with `millrace export`; " +
    "`millrace apply --force` takes the file's side.",
};

async function applyOne(
  store: Store,
  definitions: Definitions,
  document: DefinitionDocument,
  mode: ApplyMode,
  onChange: OnChange,
): Promise<Applied["result"]> {
  const { kind, name } = document;
  const spec = definitions.check(name, document.spec ?? {});
  await definitions.kind.verify?.(name, spec);
  const textHash = definitions.textHash(document.spec ?? {}, spec);
  for (;;) {
    const latest = await definitions.latest(name);
    const before = definitions.specOf(latest);
    const current = fingerprint(before);
    const { appliedBefore, lastApplied } = await store.fileHistory({ kind, name }, textHash);
    const unedited = definitions.specOf(lastApplied) ?? definitions.builtInSpec(name);
    const edited = latest?.source === "api" && current !== fingerprint(unedited);
    const decision = decide({ mode, same: current === fingerprint(spec), appliedBefore, edited });
    const version = latest?.version ?? 0;

    if (decision === "unchanged") await store.recordText({ kind, name }, textHash, version);
    if (decision !== "write") return decision;
    if (!(await definitions.write(name, version + 1, spec, "file", textHash))) continue;
    await onChange({ target: name === kind ? `/${kind}` : `/${kind}s/${name}`, before, after: spec });
    return before ? "updated" : "created";
  }
}
