import type { VNode } from "preact";
import { formatCount } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import { Card } from "../../parts/card.tsx";
import { JsonText } from "../../parts/json-text.tsx";

/** Progress is any JSON value. One with `done` and `total` is also drawn as a bar. */
export function Progress({ value }: { value: unknown }): VNode {
  const { done, total, ...rest } = value as Record<string, unknown>;
  if (typeof done !== "number" || typeof total !== "number") {
    return (
      <Card title={words.progress}>
        {typeof value === "string" ? <p class="padded">{value}</p> : <JsonText value={value} />}
      </Card>
    );
  }
  return (
    <Card title={words.progress} aside={words.partOf(formatCount(done), formatCount(total))}>
      <div class="padded">
        <progress aria-label={words.progress} value={done} max={total} />
      </div>
      {Object.keys(rest).length > 0 && <JsonText value={rest} />}
    </Card>
  );
}
