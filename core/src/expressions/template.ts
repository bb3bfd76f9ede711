/** A template is JSON in a definition whose strings that begin with `=` are JSONata. `==` begins a text with `=`. */

export type Path = (string | number)[];

/** One such string, as it was typed, and where it stands. */
export type Slot = [path: Path, text: string];

export const isExpression = (value: unknown): value is string => typeof value === "string" && value.startsWith("=");

export const valueAt = (value: unknown, path: Path): unknown => path.reduce((part, step) => Object(part)[step], value);

export function slotsIn(template: unknown, path: Path = []): Slot[] {
  if (isExpression(template)) return [[path, template]];
  if (typeof template !== "object" || template === null) return [];
  return Object.entries(template).flatMap(([key, inner]) =>
    slotsIn(inner, [...path, Array.isArray(template) ? Number(key) : key]),
  );
}

/**
 * Changes `template`, and gives it. The slots were listed before anybody's data was mixed into the template, and one
 * whose text has been changed since is left alone, so data is never taken for an expression.
 */
export async function fillSlots(
  template: unknown,
  slots: Slot[],
  fill: (text: string, path: Path) => unknown,
): Promise<unknown> {
  const box = { template };
  for (const [path, text] of slots) {
    const steps = ["template", ...path];
    const key = steps.pop() as string;
    const holder = valueAt(box, steps) as Record<string, unknown> | undefined;
    if (holder?.[key] !== text) continue;
    const value = await fill(text, path);
    if (value !== undefined) holder[key] = value;
    else if (Array.isArray(holder) || path.length === 0) holder[key] = null;
    else delete holder[key];
  }
  return box.template;
}
