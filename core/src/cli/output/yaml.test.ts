import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { parseDefinitions } from "../../kernel/definitions/yaml-documents.ts";
import { print } from "./terminal.ts";
import { toYaml } from "./yaml.ts";

function printed(text) {
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  print(text);
  const [[written]] = write.mock.calls;
  write.mockRestore();
  return written;
}

test("printed YAML reads back as the same spec, whatever its text and numbers", () => {
  const pieces = [..." \n\r\t\0\x1b\x85\x9b\u202e\u00a0\ufeff\ud800:#'\"\\aü", "<<", "---", "007", "null", "😀"];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 });
  const numbers = fc.constantFrom(0, -3, 0.1, 1e20, 1e300, 8202522731445525542n);
  fc.assert(
    fc.property(fc.dictionary(text, fc.oneof(text, numbers, fc.array(text))), (spec) => {
      const yaml = printed(toYaml({ kind: "queue", name: "a", spec }));
      expect(parseDefinitions(yaml, "a.yaml")).toEqual([{ kind: "queue", name: "a", spec, origin: "a.yaml:1" }]);
    }),
    { numRuns: 1000, seed: 1 },
  );
});
