import { Graph, layout, type Point } from "@dagrejs/dagre";
import type { Box } from "./boxes.ts";

export const BOX = { width: 172, height: 74 };
const HEAD = 9;

export interface Layout {
  width: number;
  height: number;
  /** The top left corner of each step. */
  corners: Map<string, Point>;
  arrows: { from: string; to: string; path: string }[];
}

/** A smooth line that leaves and meets each point along the graph's direction. */
function curveThrough([first, ...rest]: Point[], downward: boolean): string {
  let at = first as Point;
  const bends = rest.map((to) => {
    const [x, y] = [(at.x + to.x) / 2, (at.y + to.y) / 2];
    const handles = downward ? `${at.x} ${y} ${to.x} ${y}` : `${x} ${at.y} ${x} ${to.y}`;
    at = to;
    return `C${handles} ${to.x} ${to.y}`;
  });
  return `M${first?.x} ${first?.y}${bends.join("")}`;
}

export function layOut(boxes: Pick<Box, "name" | "after">[], downward: boolean): Layout {
  const graph = new Graph().setGraph({
    rankdir: downward ? "TB" : "LR",
    nodesep: 16,
    ranksep: downward ? 40 : 52,
    edgesep: 12,
  });
  // The library keeps its nodes in plain objects, and a step may be called "constructor".
  const ids = new Map(boxes.map(({ name }, index) => [name, `n${index}`]));
  for (const id of ids.values()) graph.setNode(id, { ...BOX });
  const edges = boxes.flatMap(({ name: to, after }) =>
    [...new Set(after)].filter((from) => ids.has(from) && from !== to).map((from) => ({ from, to })),
  );
  const idOf = (name: string): string => ids.get(name) as string;
  for (const { from, to } of edges) graph.setEdge(idOf(from), idOf(to), {});
  layout(graph);

  // The library's own bounds leave out the arrows that go round the outermost boxes.
  const bends = graph.edges().flatMap((edge) => graph.edge(edge).points as Point[]);
  const [left, top] = [Math.min(0, ...bends.map(({ x }) => x)), Math.min(0, ...bends.map(({ y }) => y))];
  const width = Math.max(graph.graph().width ?? 0, ...bends.map(({ x }) => x)) - left;
  const height = Math.max(graph.graph().height ?? 0, ...bends.map(({ y }) => y)) - top;
  for (const point of new Set([...bends, ...graph.nodes().map((id) => graph.node(id))])) {
    point.x -= left;
    point.y -= top;
  }

  function pointOf(name: string, across: number, down: number): Point {
    const { x, y } = graph.node(idOf(name));
    return { x: x + (across * BOX.width) / 2, y: y + (down * BOX.height) / 2 };
  }
  const port = (name: string, side: 1 | -1): Point => (downward ? pointOf(name, 0, side) : pointOf(name, side, 0));
  const arrows = edges.map(({ from, to }) => {
    // The library gives a point in each gap, and one beside each row of boxes that the arrow passes.
    const passed = (graph.edge(idOf(from), idOf(to)).points as Point[])
      .slice(1, -1)
      .filter((_, index) => index % 2 === 1);
    const alongside = passed.flatMap(({ x, y }) =>
      [-0.5, 0.5].map((side) => (downward ? { x, y: y + side * BOX.height } : { x: x + side * BOX.width, y })),
    );
    const tip = port(to, -1);
    const neck = downward ? { ...tip, y: tip.y - HEAD } : { ...tip, x: tip.x - HEAD };
    return { from, to, path: curveThrough([port(from, 1), ...alongside, neck, tip], downward) };
  });
  return { width, height, arrows, corners: new Map(boxes.map(({ name }) => [name, pointOf(name, -1, -1)])) };
}
