import type { VNode } from "preact";
import { lazy } from "../../../parts/lazy.tsx";
import { t } from "../texts.ts";
import type { Box } from "./boxes.ts";

/** Past these the layout takes seconds, and the picture tells nothing. */
const MOST_BOXES = 150;
const MOST_ARROWS = 300;

const Drawing = lazy(() => import("./drawing.tsx"));

export interface GraphProps {
  boxes: Box[];
  current?: string;
  hrefOf(name: string): string;
  /** In the place of following the link. */
  onPick?(name: string): void;
}

export const canDraw = (boxes: Box[]): boolean =>
  boxes.length <= MOST_BOXES && boxes.reduce((sum, { after }) => sum + after.length, 0) <= MOST_ARROWS;

export function Graph(props: GraphProps): VNode | null {
  if (props.boxes.length === 0) return null;
  return canDraw(props.boxes) ? <Drawing {...props} /> : <p class="empty">{t.tooMany(props.boxes.length)}</p>;
}
