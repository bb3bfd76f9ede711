import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.ts";
import { checkout } from "../support/runtime.ts";

/** Lints a file of one import by the checkout's biome.json. */
function lint(file, specifier) {
  const cwd = makeProject({
    "biome.json": readFileSync(join(checkout, "biome.json"), "utf8"),
    [file]: `import type { Thing } from "${specifier}";\n\nexport type Things = Thing[];\n`,
  });
  const biome = join(checkout, "node_modules/@biomejs/biome/bin/biome");
  return spawnSync(process.execPath, [biome, "lint", "--vcs-enabled=false", file], { cwd, encoding: "utf8" });
}

test.each([
  ["core/src/cli/a.ts", "../runner/pool.ts"],
  ["core/src/http/a.ts", "../cli/main.ts"],
  ["core/src/http/a.ts", "../start.ts"],
  ["core/src/features/rules/a.ts", "../../http/app.ts"],
  ["core/src/features/files/store/a.ts", "../../rules/store/schema.ts"],
  ["core/src/features/flows/thread/a.ts", "../../mail/letter.ts"],
  ["core/src/routing/a.ts", "../features/access/index.ts"],
  ["core/src/routing/a.ts", "../http/app.ts"],
  ["core/src/kernel/a.ts", "../routing/route.ts"],
  ["core/src/expressions/a.ts", "../kernel/clock.ts"],
  ["core/src/kernel/a.ts", "../features/rules/index.ts"],
  ["core/src/kernel/jobs/a.ts", "../../http/app.ts"],
  ["core/src/kernel/a.ts", "../runner/pool.ts"],
  ["core/src/kernel/a.ts", "../runner/thread/messages.ts"],
  ["core/src/kernel/a.ts", "@millrace/plugins"],
  ["core/src/store/libsql/a.ts", "../../kernel/clock.ts"],
  ["core/src/store/a.ts", "../runner/messages.ts"],
  ["core/src/runner/a.ts", "../kernel/clock.ts"],
  ["core/src/runner/thread/a.ts", "../../store/store.ts"],
  ["sdk/src/a.ts", "../../core/src/kernel/clock.ts"],
  ["sdk/src/a.ts", "@millrace/plugins"],
  ["plugins/core/a.ts", "../../core/src/store/store.ts"],
  ["plugins/core/a.ts", "../../sdk/src/job.ts"],
  ["plugins/core/a.ts", "@millrace/sdk/executor/job"],
  ["examples/shop/plugins/a.ts", "@millrace/core"],
  ["web/src/a.ts", "../../core/src/http/app.ts"],
  ["web/src/a.ts", "../../plugins/core/index.ts"],
])("the linter stops %s from importing %s", (file, specifier) => {
  const { status, stderr } = lint(file, specifier);
  expect(stderr).toContain("noRestrictedImports");
  expect(status).toBe(1);
});

test.each([
  ["core/src/cli/start.ts", "../start.ts"],
  ["core/src/http/a.ts", "../kernel/clock.ts"],
  ["core/src/features/rules/a.ts", "../../store/store.ts"],
  ["core/src/features/files/a.ts", "../rules/index.ts"],
  ["core/src/features/files/store/a.ts", "../../alerts/operations.ts"],
  ["core/src/routing/a.ts", "../kernel/caller.ts"],
  ["core/src/kernel/a.ts", "../runner/messages.ts"],
  ["core/src/kernel/jobs/a.ts", "../../runner/messages.ts"],
  ["core/src/kernel/a.test.ts", "../http/app.ts"],
  ["core/src/store/a.ts", "@millrace/sdk/json"],
  ["core/src/runner/thread/a.ts", "@millrace/plugins"],
  ["core/src/start.ts", "./runner/pool.ts"],
  ["plugins/index.ts", "./core/index.ts"],
  ["web/src/a.ts", "@millrace/sdk/api"],
])("the linter lets %s import %s", (file, specifier) => {
  const { status, stderr } = lint(file, specifier);
  expect(status, stderr).toBe(0);
});

const root = join(checkout, "core/src/features");
const features = readdirSync(root).filter((name) => !name.endsWith(".ts"));

test("the linter knows every feature", () => {
  const rules = readFileSync(join(checkout, "biome.json"), "utf8");
  expect(features.filter((name) => !rules.includes(`"../**/${name}/**"`))).toEqual([]);
});

// The linter sees cycles of files, and two features can need each other without one.
test("no feature needs one that needs it", () => {
  const usedBy = (feature) =>
    readdirSync(join(root, feature), { recursive: true })
      .filter((file) => /(?<!\.test)\.ts$/.test(file))
      .flatMap((file) =>
        [...readFileSync(join(root, feature, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(
          ([, specifier]) => join(feature, dirname(file), specifier).split("/")[0],
        ),
      )
      .filter((other) => other !== feature && features.includes(other));
  const uses = new Map(features.map((feature) => [feature, usedBy(feature)]));
  expect(uses.get("files")).toContain("rules");
  for (const feature of features) {
    const needed = new Set(uses.get(feature));
    for (const other of needed) for (const further of uses.get(other)) needed.add(further);
    expect([...needed], feature).not.toContain(feature);
  }
});
