import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Word, words } from "../i18n/words.ts";
import { link } from "../shell/route.ts";

interface Props {
  title: string;
  /** The list that this page's subject belongs to. */
  within?: { label: string; href: string };
  /** Badges, and a `<div class="buttons">`. */
  children?: ComponentChildren;
}

/** Opens a page: names the tab, and takes the focus, as loading a new document would. */
export function Heading({ title, within, children }: Props): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    document.title = `${title} · Millrace`;
  }, [title]);
  useLayoutEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, []);
  return (
    <div class="heading">
      {within && (
        <a class="within" href={within.href}>
          {within.label}
        </a>
      )}
      <h1 ref={heading} tabIndex={-1}>
        {title}
      </h1>
      {children}
    </div>
  );
}

/** The way back to one of the main pages, for `within`. */
export const listOf = (page: Word): { label: string; href: string } => ({ label: words[page], href: link(page) });
