// `npm test`, once the product is built: finds or installs the programs that the chosen tests need, and runs vitest.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { explain, lacking, provide } from "./programs.js";
import { checkout, fail, run } from "./run.js";
import { testNeeds } from "./test-needs.js";

const vitest = join(checkout, "node_modules/vitest/vitest.mjs");

function projectsChosenBy(args) {
  const folder = mkdtempSync(join(tmpdir(), "millrace-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  const list = join(folder, "files.json");
  if (!run(process.execPath, [vitest, "list", "--filesOnly", `--json=${list}`, ...args])) process.exit(1);
  return [...new Set(JSON.parse(readFileSync(list, "utf8")).map((file) => file.projectName))];
}

/** Vitest adds its `--project` options up, so the caller's must go before fewer can be named. */
const withoutProjects = (args) =>
  args.filter((arg, at) => !/^--project(=|$)/.test(arg) && args[at - 1] !== "--project");

/** The arguments for a run of those chosen tests that can run here. */
function narrow(args) {
  if (lacking(testNeeds).length === 0 || args.includes("--help") || args.includes("-h")) return args;
  const chosen = projectsChosenBy(args);
  const unmet = provide(testNeeds.filter((need) => need.projects.some((project) => chosen.includes(project))));
  if (unmet.length === 0) return args;

  const leftOut = chosen.filter((project) => unmet.some((need) => need.projects.includes(project)));
  const kept = chosen.filter((project) => !leftOut.includes(project));
  const notice = `Suites left out: ${leftOut.join(", ")}. ${explain(unmet)}`;
  if (process.env.CI === "true") fail(`${notice}\nWith CI=true no suite may be left out.`);
  if (kept.length === 0) fail(`${notice}\nThat leaves no test to run.`);
  process.once("exit", () => console.error(notice));
  return [...withoutProjects(args), ...kept.map((project) => `--project=${project}`)];
}

const child = spawn(process.execPath, [vitest, "run", ...narrow(process.argv.slice(2))], {
  cwd: checkout,
  stdio: "inherit",
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
const [code] = await once(child, "exit");
process.exitCode = code ?? 1;
