import type { VNode } from "preact";
import { texts } from "../i18n/texts.ts";

const t = texts({ newest: ["Newest", "Nejnovější", "Najnovšie"], older: ["Older", "Starší", "Staršie"] });

interface Props {
  cursor?: string;
  next?: string | null;
  onCursor(cursor?: string): void;
}

/** Steps through a list that has the newest first. */
export function Pager({ cursor, next, onCursor }: Props): VNode | null {
  if (!cursor && !next) return null;
  return (
    <div class="buttons pager">
      <button type="button" disabled={!cursor} onClick={() => onCursor()}>
        {t.newest}
      </button>
      <button type="button" disabled={!next} onClick={() => onCursor(next ?? undefined)}>
        {t.older}
      </button>
    </div>
  );
}
