import { afterAll, expect, test, vi } from "vitest";
import { formatDuration, formatRelative } from "./format.ts";
import { language } from "./language.ts";
import { plural, texts } from "./texts.ts";

const t = texts({
  jobCount: (n) => [plural(n, "job", "jobs"), plural(n, "úloha", "úlohy", "úloh"), plural(n, "úloha", "úlohy", "úloh")],
});

vi.stubGlobal("localStorage", { setItem() {} });
afterAll(() => vi.unstubAllGlobals());

test.each([
  ["en", ["0 jobs", "1 job", "3 jobs", "5 jobs", "22,000 jobs"], "1.5 s"],
  ["cs", ["0 úloh", "1 úloha", "3 úlohy", "5 úloh", "22\u00a0000 úloh"], "1,5 s"],
  ["sk", ["0 úloh", "1 úloha", "3 úlohy", "5 úloh", "22\u00a0000 úloh"], "1,5 s"],
])("in %s, counts take their plural forms and numbers their separators", (chosen, counts, duration) => {
  language.set(chosen);
  expect([0, 1, 3, 5, 22_000].map(t.jobCount)).toEqual(counts);
  expect(formatDuration(1500)).toBe(duration);
});

test("a time less than two days away is given in hours, as a duration is", () => {
  language.set("en");
  const away = (hours) => formatRelative(new Date(hours * 3_600_000).toISOString(), 0);
  expect([46.5, -30, 48].map(away)).toEqual(["in 46h", "30h ago", "in 2d"]);
});
