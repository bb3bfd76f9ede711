import type { AuditEntry } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { JsonText } from "../../parts/json-text.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { links } from "../../shell/route.ts";

const LONGEST_SUMMARY = 200;

/** The fields that differ, as `role: "viewer" → "admin"`. */
function summaryOf({ before, after }: AuditEntry): string {
  if (after === null) return "what there was";
  const [was, now]: Record<string, unknown>[] = [Object(before), Object(after)];
  const changes = Object.keys({ ...was, ...now }).flatMap((field) => {
    const [from, to] = [was, now].map((side) => stringifyJson(side?.[field]));
    return from === to ? [] : `${field}: ${was?.[field] === undefined ? to : `${from} → ${to}`}`;
  });
  return changes.join(", ").slice(0, LONGEST_SUMMARY) || "no difference";
}

export function Entry({ entry }: { entry: AuditEntry }): VNode {
  const { at, by, action, target, before, after, node } = entry;
  const sides = Object.entries({ Before: before, After: after }).filter(([, value]) => value !== null);
  return (
    <tr>
      <th scope="row">
        <a href={links.admin("audit", { action })}>{action}</a>
      </th>
      <td data-label="Target">
        <a href={links.admin("audit", { target })}>{target}</a>
      </td>
      <td data-label="Who">
        <a href={links.admin("audit", { by: by.name })}>{by.name}</a> <span class="quiet">{by.id}</span>
      </td>
      <td class="note">
        {sides.length > 0 && (
          <details>
            <summary>{summaryOf(entry)}</summary>
            {sides.map(([side, value]) => (
              <section key={side} aria-label={side}>
                <h3>{side}</h3>
                <JsonText value={value} />
              </section>
            ))}
            <p class="quiet">On the node {node}</p>
          </details>
        )}
      </td>
      <td class="number corner">
        <RelativeTime at={at} />
      </td>
    </tr>
  );
}
