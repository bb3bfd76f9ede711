import type { VNode } from "preact";
import { Card } from "../../parts/card.tsx";
import { formatCount } from "../../parts/format.ts";
import { JsonText } from "../../parts/json-text.tsx";

/** Progress is any JSON value. One with `done` and `total` is also drawn as a bar. */
export function Progress({ value }: { value: unknown }): VNode {
  const { done, total, ...rest } = value as Record<string, unknown>;
  if (typeof done !== "number" || typeof total !== "number") {
    return (
      <Card title="Progress">
        <JsonText value={value} />
      </Card>
    );
  }
  return (
    <Card title="Progress" aside={`${formatCount(done)} of ${formatCount(total)}`}>
      <div class="padded">
        <progress aria-label="Progress" value={done} max={total} />
      </div>
      {Object.keys(rest).length > 0 && <JsonText value={rest} />}
    </Card>
  );
}
