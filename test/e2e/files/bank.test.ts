import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { startNode } from "../../support/node.ts";
import { makeProject, writeFiles } from "../../support/project.ts";
import { checkout } from "../../support/runtime.ts";
import { holds, statements } from "./inbox.ts";

test("the bank example runs a day once through a kill -9, and a correction as the next revision", async () => {
  const folder = makeProject();
  for (const part of ["plugins", "definitions"])
    cpSync(join(checkout, "examples/bank", part), join(folder, part), { recursive: true });
  const [inbox, archive] = ["inbox/bank", "archive/bank"].map((path) => join(folder, path));

  const first = await startNode({ folder });
  cpSync(join(checkout, "examples/bank/sample"), inbox, { recursive: true });
  await eventually(async () =>
    expect((await first.get("/jobs?activity=bank.load&state=running")).items).not.toEqual([]),
  );
  await first.stop("SIGKILL");

  const node = await startNode({ folder });
  await holds(inbox, []);
  await holds(archive, Object.keys(statements("20270105")));
  expect(readFileSync(join(folder, "reports/20270105-1.txt"), "utf8")).toBe("20270105: 5 rows, balanced\n");

  writeFiles(inbox, statements("20270105", ["bb"], "B200;-4000\nB201;-5000\n"));
  await holds(join(folder, "reports"), ["20270105-1.txt", "20270105-2.txt"]);
  await holds(inbox, []);
  expect((await node.get("/runs?flow=nightly")).items).toMatchObject([
    { state: "succeeded", batchId: 1, revisionId: 2 },
    { state: "succeeded", batchId: 1, revisionId: 1 },
  ]);
  expect((await node.get("/jobs?activity=bank.check")).items.map(({ output }) => output.rows)).toEqual([6, 5]);
}, 120_000);
