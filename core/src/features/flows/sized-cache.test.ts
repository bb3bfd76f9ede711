import { expect, test } from "vitest";
import { SizedCache } from "./sized-cache.ts";

test("it drops what was used longest ago, and keeps the newest however large", () => {
  const cache = new SizedCache(25_000);
  const held = () => ["a", "b", "c", "d"].filter((key) => cache.get(key)).join();
  for (const key of ["a", "b", "b"]) cache.set(key, key, 10_000);
  cache.get("a");
  cache.set("c", "c", 10_000);
  expect(held()).toBe("a,c");
  cache.set("d", "d", 1_000_000);
  expect(held()).toBe("d");
});
