import { type Fields, isFields } from "@millrace/sdk/json";

/** The steps with one renamed, or with no new name removed, also where others come after it. */
export function withStepRenamed(steps: Fields, name: string, to?: string): Fields {
  const renamed = (each: unknown): unknown[] => (each !== name ? [each] : to === undefined ? [] : [to]);
  const followed = (step: unknown): unknown =>
    isFields(step) && Array.isArray(step.after) ? { ...step, after: step.after.flatMap(renamed) } : step;
  return Object.fromEntries(
    Object.entries(steps).flatMap(([each, step]) => renamed(each).map((key) => [key, followed(step)])),
  );
}

export function freeName(steps: Fields): string {
  let number = Object.keys(steps).length + 1;
  while (Object.hasOwn(steps, `step${number}`)) number++;
  return `step${number}`;
}
