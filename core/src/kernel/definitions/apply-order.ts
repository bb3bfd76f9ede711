import type { DefinitionDocument } from "@millrace/sdk/api";
import type { DefinitionKind } from "./kind.ts";

/** The documents' indexes, kind by kind, and each after those of its own kind that it needs. */
export function applyOrder(kinds: Pick<DefinitionKind, "name" | "needs">[], documents: DefinitionDocument[]): number[] {
  const turnOf = ({ kind }: DefinitionDocument): number => kinds.findIndex(({ name }) => name === kind);
  const firstOf = new Map(
    [...documents.entries()].reverse().map(([index, { kind, name }]) => [`${kind} ${name}`, index]),
  );
  const left = [...documents.entries()]
    .sort(([, a], [, b]) => turnOf(a) - turnOf(b))
    .map(([index]) => index)
    .reverse();
  const opened = new Set<number>();
  const order = new Set<number>();
  for (let index = left.at(-1); index !== undefined; index = left.at(-1)) {
    if (opened.has(index)) order.add(left.pop() as number);
    else {
      opened.add(index);
      const document = documents[index] as DefinitionDocument;
      for (const name of kinds[turnOf(document)]?.needs?.(document.spec) ?? []) {
        const needed = firstOf.get(`${document.kind} ${name}`);
        if (needed !== undefined && !opened.has(needed)) left.push(needed);
      }
    }
  }
  return [...order];
}
