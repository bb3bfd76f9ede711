import type { RejectedRecord } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { PHASES, t } from "./texts.ts";

const LONGEST_CONTENT = 1000;

export function Rejections({ of }: { of: RejectedRecord[] }): VNode {
  return (
    <ol class="rows">
      {of.map(({ record, line, phase, message, content }) => (
        <li key={`${record} ${line}`}>
          <strong>{t.place(record, line)}</strong> {phase !== "done" && <span class="quiet">{PHASES[phase]}</span>}
          <p class="error-text">{message}</p>
          <pre class="quiet">
            {content.length > LONGEST_CONTENT ? `${content.slice(0, LONGEST_CONTENT)}…` : content}
          </pre>
        </li>
      ))}
    </ol>
  );
}
