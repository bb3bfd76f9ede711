import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

/** Waits for a condition, and fails with `otherwise` once patience has run out. */
export async function until(holds: () => unknown, patience: number, otherwise: () => string): Promise<void> {
  const deadline = Date.now() + patience;
  while (!(await holds())) {
    if (Date.now() > deadline) assert.fail(otherwise());
    await setTimeout(10);
  }
}
