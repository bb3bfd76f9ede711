import assert from "node:assert/strict";
import type { InputSchema } from "../activity.ts";

/** Each option has a description, and an unknown one is refused. */
export function checkDescribed(...schemas: (InputSchema | undefined)[]): void {
  for (const options of schemas) {
    if (!options) continue;
    const { properties = {}, additionalProperties } = options["~standard"].jsonSchema.input({
      target: "draft-2020-12",
    });
    assert.equal(additionalProperties, false, "a misspelled option would be ignored: use z.strictObject");
    for (const [name, option] of Object.entries(properties as Record<string, { description?: string }>)) {
      assert(option.description, `the option ${name} has no description`);
    }
  }
}
