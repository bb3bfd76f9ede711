import { MASTER, type Service } from "./service.ts";

export interface Branch {
  service: Service;
  depth: number;
}

/** The user's own services come first, and the housekeeping last. */
const rank = ({ status }: Service): number => (status.kind !== "system" ? 0 : status.children > 0 ? 1 : 2);

/** `root` and what is below it, each before its children, less what is below the `folded` ones. */
export function branchesOf(services: Service[], root: string, folded: ReadonlySet<string>): Branch[] {
  const ordered = services.toSorted((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
  const children = new Map(services.map(({ name }) => [name, [] as Service[]]));
  for (const service of ordered) (children.get(service.spec.parent ?? "") ?? children.get(MASTER))?.push(service);
  const branches: Branch[] = [];
  const seen = new Set<string>();

  function walk(from: Service, depth: number, shown: boolean): void {
    const left = [{ service: from, depth, shown }];
    for (let next = left.pop(); next; next = left.pop()) {
      const { service, depth, shown } = next;
      if (seen.has(service.name)) continue;
      seen.add(service.name);
      if (shown) branches.push({ service, depth });
      for (const child of children.get(service.name)?.toReversed() ?? [])
        left.push({ service: child, depth: depth + 1, shown: shown && !folded.has(service.name) });
    }
  }

  for (const service of ordered) if (service.name === root) walk(service, 0, true);
  // Parents that name each other hang from MASTER, as they do in the node.
  if (root === MASTER) for (const service of ordered) walk(service, 1, !folded.has(MASTER));
  return branches;
}
