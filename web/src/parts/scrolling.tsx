import type { ComponentChildren, VNode } from "preact";

/** A box that may scroll, and so must be within the keyboard's reach. */
export function Scrolling({ class: name, children }: { class: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari scrolls by keyboard only what can take the focus
    <div class={name} tabIndex={0}>
      {children}
    </div>
  );
}
