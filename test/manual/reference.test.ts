import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { fieldTable, UNDESCRIBED } from "../../scripts/reference/fields.ts";
import { referencePages } from "../../scripts/reference/pages.ts";

describe.each(referencePages().map((page) => [basename(page.file.pathname), page]))("%s", (_name, { file, text }) => {
  test("is what the code gives now", () => {
    expect(readFileSync(file, "utf8"), "It is stale: run `npm run docs`").toBe(text);
  });

  test("describes every field, option and command", () => {
    expect(text.split("\n").filter((line) => line.includes(UNDESCRIBED))).toEqual([]);
  });
});

test("a field deep in a list, or in one variant, is listed, and marked if it has no description", () => {
  const read = z.object({ rows: z.array(z.object({ width: z.int().min(1).default(8) })).describe("a | b") });
  expect(
    fieldTable({ read, write: z.object({}) })
      .split("\n")
      .slice(2),
  ).toEqual([
    "| `rows` *(read)* | list of object | required | a \\| b |",
    `| \`rows[].width\` *(read)* | integer from 1 | \`8\` | ${UNDESCRIBED} |`,
  ]);
});
