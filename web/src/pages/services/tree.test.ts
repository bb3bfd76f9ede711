import { expect, test } from "vitest";
import { branchesOf } from "./tree.ts";

const service = (name, parent, kind = "user", children = 0) => ({ name, spec: { parent }, status: { kind, children } });
const MASTER = service("MASTER", null, "system", 1);
const outline = (services, root = "MASTER", folded = []) =>
  branchesOf(services, root, new Set(folded)).map(({ service, depth }) => "-".repeat(depth) + service.name);

const SERVICES = [
  service("KILLER", "MASTER", "system"),
  service("Import.orders", "Import", "managed"),
  service("Import", "MASTER", "system", 1),
  service("prices", "sync"),
  service("sync", "MASTER"),
  MASTER,
];

test("each service stands below its parent, the user's own first", () => {
  expect(outline(SERVICES)).toEqual(["MASTER", "-sync", "--prices", "-Import", "--Import.orders", "-KILLER"]);
  expect(outline(SERVICES, "sync")).toEqual(["sync", "-prices"]);
});

test("a folded service hides all that is below it", () => {
  expect(outline(SERVICES, "MASTER", ["sync", "Import"])).toEqual(["MASTER", "-sync", "-Import", "-KILLER"]);
  expect(outline(SERVICES, "MASTER", ["MASTER"])).toEqual(["MASTER"]);
});

test("an orphan and a ring are shown once, below MASTER", () => {
  const odd = [MASTER, service("a", "b"), service("b", "a"), service("orphan", "gone")];
  expect(outline(odd)).toEqual(["MASTER", "-orphan", "-a", "--b"]);
});
