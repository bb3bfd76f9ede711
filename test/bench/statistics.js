const ascending = (values) => values.toSorted((a, b) => a - b);

/** The smallest value that at least `share` of the values do not exceed. */
export const percentile = (values, share) => ascending(values)[Math.ceil(values.length * share) - 1];

export function median(values) {
  const sorted = ascending(values);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}
