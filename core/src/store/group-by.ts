export type Group<Item> = [Item, ...Item[]];

/** Splits items into groups that have the same value of `keyOf`. One that is `like` the one before it needs no key. */
export function groupBy<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => string,
  like?: (a: Item, b: Item) => boolean,
): Group<Item>[] {
  const groups = new Map<string, Group<Item>>();
  let group: Group<Item> | undefined;
  for (const item of items) {
    if (group && like?.(group[0], item)) {
      group.push(item);
      continue;
    }
    const key = keyOf(item);
    group = groups.get(key);
    if (group) group.push(item);
    else {
      group = [item];
      groups.set(key, group);
    }
  }
  return [...groups.values()];
}
