import type { ComponentChildren, VNode } from "preact";
import { LoadStatus } from "../../../parts/failure.tsx";

interface Props {
  title: string;
  of: { value?: unknown; error?: Error; stale: boolean };
  /** Why there is nothing to show yet. */
  unasked: string | false;
  children: ComponentChildren;
}

/** Beside a panel's fields: what the node makes of them. */
export function PreviewBox({ title, of: { value, error, stale }, unasked, children }: Props): VNode {
  return (
    <section class="preview-box" aria-label={title} aria-busy={stale}>
      <h3>{title}</h3>
      {unasked && <p class="quiet">{unasked}</p>}
      {error && <p class="error-text">{error.message}</p>}
      {stale && !error && <LoadStatus of={{ value }} />}
      {children}
    </section>
  );
}
