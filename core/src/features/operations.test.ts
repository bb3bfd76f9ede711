import { expect, test } from "vitest";
import * as kernel from "../store/operations.ts";
import { featureOperations } from "./operations.ts";

test("no two queries share a name, since the later would silently replace the earlier", () => {
  const tables = featureOperations.flatMap(({ reads, writes, mergedWrites = {} }) => [reads, writes, mergedWrites]);
  const names = [...Object.values(kernel), ...tables].flatMap(Object.keys);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
