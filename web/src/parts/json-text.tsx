import { stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatCount } from "./format.ts";

/** Laying out megabytes of text holds up the page for seconds. */
const SHOWN_AT_FIRST = 50_000;

export function JsonText({ value }: { value: unknown }): VNode {
  const text = useMemo(() => stringifyJson(value, 2), [value]);
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > SHOWN_AT_FIRST;
  return (
    <>
      <pre class="json">{cut ? `${text.slice(0, SHOWN_AT_FIRST)}…` : text}</pre>
      {cut && (
        <div class="buttons pager">
          <button type="button" onClick={() => setWhole(true)}>
            Show all {formatCount(text.length)} characters
          </button>
        </div>
      )}
    </>
  );
}
