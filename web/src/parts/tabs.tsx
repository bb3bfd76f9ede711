import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface Tab {
  label: ComponentChildren;
  href: string;
  current: boolean;
}

/** Links to the parts of a page, each of which has an address. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): VNode {
  const row = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const [nav, tab] = [row.current, row.current?.querySelector<HTMLElement>("[aria-current]")];
    if (nav && tab) nav.scrollLeft = tab.offsetLeft - (nav.clientWidth - tab.offsetWidth) / 2;
  }, [tabs.find(({ current }) => current)?.href]);
  return (
    <nav ref={row} class="tabs" aria-label={label}>
      {tabs.map(({ label, href, current }) => (
        <a key={href} href={href} aria-current={current ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
}

interface Props<Value> {
  label: string;
  /** Their labels, by value. */
  choices: Partial<Record<NoInfer<Value> & string, string>>;
  value: Value;
  onChoice(value: NoInfer<Value>): void;
}

/** A few views of one thing, side by side. */
export function Segments<Value extends string>({ label, choices, value, onChoice }: Props<Value>): VNode {
  return (
    <fieldset class="segments" aria-label={label}>
      {(Object.entries(choices) as [Value, string][]).map(([choice, text]) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChoice(choice)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}
