import type { VNode } from "preact";
import { texts } from "../i18n/texts.ts";

const t = texts({ newest: ["Newest", "Nejnovější", "Najnovšie"], older: ["Older", "Starší", "Staršie"] });

interface Props {
  cursor?: string;
  next?: string | null;
  onCursor(cursor?: string): void;
  /** For a list in another order. */
  labels?: [first: string, next: string];
}

/** Steps through a list that has the newest first. */
export function Pager({ cursor, next, onCursor, labels = [t.newest, t.older] }: Props): VNode | null {
  if (!cursor && !next) return null;
  return (
    <div class="buttons pager">
      <button type="button" disabled={!cursor} onClick={() => onCursor()}>
        {labels[0]}
      </button>
      <button type="button" disabled={!next} onClick={() => onCursor(next ?? undefined)}>
        {labels[1]}
      </button>
    </div>
  );
}
