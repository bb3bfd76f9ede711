import type { VNode } from "preact";
import { formatCount } from "../i18n/format.ts";
import { link } from "../shell/route.ts";

const MOST_LINKED = 20;

/** Names of definitions, each leading to its place below `page`. */
export function LinkedNames({ page, names }: { page: string; names: string[] }): VNode {
  return (
    <>
      {names.slice(0, MOST_LINKED).map((name, index) => [index > 0 && ", ", <a href={link(page, name)}>{name}</a>])}
      {names.length > MOST_LINKED && ` +${formatCount(names.length - MOST_LINKED)}`}
    </>
  );
}
