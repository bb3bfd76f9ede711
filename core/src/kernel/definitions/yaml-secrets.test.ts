import { expect, test } from "vitest";
import { parseDefinitions } from "./yaml-documents.ts";

test.each(["!", "!!", "!a!", "*", "|", ">", "@", "%", "a: "])(
  "a value that is bad YAML for starting with %j is placed by its line, and not repeated",
  (start) => {
    const [result] = parseDefinitions(`kind: provider\nname: p\nspec:\n  clientSecret: ${start}hunter2\n`, "a.yaml");
    expect(result).toEqual({ problem: expect.stringMatching(/^a\.yaml:4: bad YAML/) });
    expect(JSON.stringify(result)).not.toContain("hunter2");
  },
);
