import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { formatCount } from "../i18n/format.ts";
import { translate } from "../i18n/texts.ts";
import { words } from "../i18n/words.ts";

interface Props<Item> {
  of: Item[];
  atATime: number;
  children(shown: Item[]): ComponentChildren;
}

/** Draws the first items of a list that may be too long to draw whole. */
export function ShowMore<Item>({ of, atATime, children }: Props<Item>): VNode {
  const [most, setMost] = useState(atATime);
  return (
    <>
      {children(of.slice(0, most))}
      {most < of.length && (
        <div class="buttons pager">
          <span class="quiet">{words.partOf(formatCount(most), formatCount(of.length))}</span>
          <button type="button" onClick={() => setMost(most + atATime)}>
            {translate(["Show more", "Zobrazit další", "Zobraziť ďalšie"])}
          </button>
        </div>
      )}
    </>
  );
}
