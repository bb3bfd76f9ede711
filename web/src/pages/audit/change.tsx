import type { AuditEntry } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { JsonText } from "../../parts/json-text.tsx";
import { t } from "./texts.ts";

const LONGEST_SUMMARY = 200;

/** The fields that differ, as `role: "viewer" → "admin"`. */
function summaryOf({ before, after }: AuditEntry): string {
  if (after === null) return t.removed;
  const [was, now]: Record<string, unknown>[] = [Object(before), Object(after)];
  const changes = Object.keys({ ...was, ...now }).flatMap((field) => {
    const [from, to] = [was, now].map((side) => stringifyJson(side?.[field]));
    return from === to ? [] : `${field}: ${was?.[field] === undefined ? to : `${from} → ${to}`}`;
  });
  return changes.join(", ").slice(0, LONGEST_SUMMARY) || t.noDifference;
}

export function Change({ entry }: { entry: AuditEntry }): VNode | null {
  const sides = (["before", "after"] as const).filter((side) => entry[side] !== null);
  if (sides.length === 0) return null;
  return (
    <details>
      <summary>{summaryOf(entry)}</summary>
      {sides.map((side) => (
        <section key={side}>
          <strong>{t[side]}</strong>
          <JsonText value={entry[side]} />
        </section>
      ))}
      <p class="quiet">{t.onNode(entry.node)}</p>
    </details>
  );
}
