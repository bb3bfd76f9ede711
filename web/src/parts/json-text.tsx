import { stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatCount } from "../i18n/format.ts";
import { texts } from "../i18n/texts.ts";
import { Scrolling } from "./scrolling.tsx";

const t = texts({
  showAll: (n: string) => [`Show all ${n} characters`, `Zobrazit všech ${n} znaků`, `Zobraziť všetkých ${n} znakov`],
});

/** Laying out megabytes of text holds up the page for seconds. */
const SHOWN_AT_FIRST = 50_000;

export function JsonText({ value }: { value: unknown }): VNode {
  return <LongText text={useMemo(() => stringifyJson(value, 2), [value])} />;
}

export function LongText({ text }: { text: string }): VNode {
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > SHOWN_AT_FIRST;
  return (
    <>
      <Scrolling class="json">
        <pre>{cut ? `${text.slice(0, SHOWN_AT_FIRST)}…` : text}</pre>
      </Scrolling>
      {cut && (
        <div class="buttons pager">
          <button type="button" onClick={() => setWhole(true)}>
            {t.showAll(formatCount(text.length))}
          </button>
        </div>
      )}
    </>
  );
}
