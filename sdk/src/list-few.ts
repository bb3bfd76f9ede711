/**
 * The first few texts for a message, and how many more there are. `all` counts those that were not passed in, too.
 *
 * @example listFew(["a", "b", "c"], { most: 2 }) // "a; b; and 1 more"
 */
export function listFew(texts: string[], { most = 5, all = texts.length, separator = "; " } = {}): string {
  return [...texts.slice(0, most), ...(all > most ? [`and ${all - most} more`] : [])].join(separator);
}
