import { Refusal, unknownName } from "../../kernel/refusal.ts";

export interface Link {
  name: string;
  /** Positions of steps. */
  after: number[];
  next: number[];
}

/** The steps' `after` as positions, in both directions. Refuses unknown steps and cycles. */
export function linkSteps(steps: Record<string, { after: string[] }>): Link[] {
  const positions = new Map(Object.keys(steps).map((name, position) => [name, position]));
  const links = Object.entries(steps).map(([name, { after }]): Link => {
    const earlier = after.map((other, index) => {
      const position = positions.get(other);
      if (position !== undefined) return position;
      const message = `the step ${unknownName(other, positions.keys(), "Name a step of this flow.")}`;
      throw Refusal.invalid({ field: `steps.${name}.after.${index}`, message });
    });
    return { name, after: [...new Set(earlier)], next: [] };
  });
  for (const [position, { after }] of links.entries()) for (const earlier of after) links[earlier]?.next.push(position);
  refuseCycles(links);
  return links;
}

function refuseCycles(links: Link[]): void {
  const awaits = links.map(({ after }) => after.length);
  const free = links.filter(({ after }) => after.length === 0);
  for (const { next } of free)
    for (const later of next) if (--(awaits[later] as number) === 0) free.push(links[later] as Link);
  if (free.length === links.length) return;

  // Each step that is left comes after another that is left, so going back from any of them ends in a cycle.
  const trail = new Set<number>();
  let at = awaits.findIndex(Boolean);
  for (; !trail.has(at); at = links[at]?.after.find((earlier) => awaits[earlier]) as number) trail.add(at);
  const names = [...trail].slice([...trail].indexOf(at)).map((position) => links[position]?.name);
  const shown = names.length > 10 ? [...names.slice(0, 10), "…"] : names;
  throw Refusal.invalid({
    field: `steps.${names[0]}.after`,
    message: `makes a cycle: ${[...shown, names[0]].join(" after ")}. Take one of these out.`,
  });
}

/** One of `readers` that does not come after `source`, if there is any. The search ends once all are found. */
export function notAfter(links: Link[], source: number, readers: Iterable<number>): number | undefined {
  const left = new Set(readers);
  const reached = new Set(links[source]?.next);
  for (const position of reached) {
    left.delete(position);
    if (left.size === 0) break;
    for (const later of links[position]?.next ?? []) reached.add(later);
  }
  return left.values().next().value;
}
