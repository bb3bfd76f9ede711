import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import core from "../../core/package.json" with { type: "json" };
import { connect, eventually } from "../support/client.ts";
import { filesIn } from "../support/manual.ts";
import { startNode } from "../support/node.ts";
import { startPartner } from "../support/partner.ts";
import { writeFiles } from "../support/project.ts";
import { spawnMillrace } from "../support/runtime.ts";
import { sh } from "./clone.ts";

const GUIDES = ["activity", "extension", "channel", "format"].map((kind) => `guides/${kind}.md`);
const TARBALL = "millrace-plugin-books-0.1.0.tgz";

/**
 * What someone does who has only the packed Millrace and its manual. Each test goes on from the one before. `home` has
 * Millrace installed, and becomes their project; `desk` is an empty folder.
 */
export function strangersPlugin(home, desk) {
  const bin = join(home, "node_modules/.bin/millrace");
  const books = join(desk, "books");
  const packageIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const passed = (report) => Number(/\bpass (\d+)/.exec(report)[1]);

  describe("a plugin made outside the repository", () => {
    test("the scaffold installs, passes its tests and the check, and packs, unedited", async () => {
      await sh(desk, bin, "plugin", "new", "books");
      await sh(books, "npm", "install");
      expect(passed(await sh(books, "npm", "test"))).toBe(3);
      expect(await sh(books, bin, "plugin", "check", "--strict")).toBe("books: no faults\n");
      const [{ files }] = JSON.parse(await sh(books, "npm", "pack", "--json", "--silent"));
      expect(files.map(({ path }) => path).sort()).toEqual([
        "README.md",
        ...["dist/index.d.ts", "dist/index.js", "dist/index.js.map", "package.json", "src/index.ts"],
      ]);
    });

    test("the guides' four parts compile, pass the guides' tests, and are added to a project", async () => {
      rmSync(join(books, "src/index.test.ts"));
      writeFiles(books, filesIn(...GUIDES, "plugin-packages.md"));
      expect(passed(await sh(books, "npm", "test"))).toBeGreaterThan(15);
      expect(await sh(books, bin, "plugin", "check", "--strict")).toBe("books: no faults\n");
      await sh(books, "npm", "pack");
      const added = await sh(desk, bin, "plugin", "add", join("books", TARBALL), "--project", home);
      expect(added).toContain("Added the plugin books, from the package millrace-plugin-books.");
      expect(packageIn(home).millrace.plugins).toEqual(["millrace-plugin-books"]);
    });

    test("a package is removed by its name, and the others stay", async () => {
      const before = packageIn(home);
      writeFiles(desk, {
        "spare/package.json": '{"name": "spare-package", "version": "1.0.0"}',
        "spare/index.js": 'module.exports = { name: "spare" };',
      });
      await sh(home, bin, "plugin", "add", join(desk, "spare"));
      await expect(sh(home, bin, "plugin", "remove", "spare")).rejects.toMatchObject({
        stderr: expect.stringContaining("millrace-plugin-books, spare-package"),
      });
      await sh(home, bin, "plugin", "remove", "spare-package");
      expect([packageIn(home), existsSync(join(home, "node_modules/spare-package"))]).toEqual([before, false]);
    });

    test("a package that needs another SDK is not added, and the project stays as it was", async () => {
      const before = packageIn(home);
      writeFiles(desk, {
        "ahead/package.json": '{"name": "ahead", "version": "1.0.0", "peerDependencies": {"@millrace/sdk": "^99.0.0"}}',
        "ahead/index.js": 'module.exports = { name: "ahead" };',
      });
      await expect(sh(home, bin, "plugin", "add", join(desk, "ahead"))).rejects.toMatchObject({
        stderr: expect.stringContaining("it needs @millrace/sdk ^99.0.0"),
      });
      expect([packageIn(home), existsSync(join(home, "node_modules/ahead"))]).toEqual([before, false]);
    });

    test.each(["node", "deno"])("its activity, extension, channel and format run on %s", async (on) => {
      const partner = await startPartner(() => ({ body: "n-7" }));
      rmSync(join(home, "data"), { recursive: true, force: true });
      writeFiles(home, {
        "journal.txt": '{"sku": "Tee", "price": "3", "amount": 500}\n{"sku": "Käse", "price": "4.50"}\n',
      });
      const node = await startNode({ bin, on, folder: home });
      expect((await node.get("/nodes")).items[0].runtime).toContain(on);
      await node.put("/contexts/system", { hosts: ["127.0.0.1"] });
      await node.put("/plugins/books", { config: { ledger: `${partner.url}/ledger`, token: "a-token", limit: 100 } });
      await node.put("/queues/standard", { extensions: ["books.limit"] });

      expect((await node.run("books.post", { amount: 5 })).output.number).toBe("n-7");
      expect(partner.requests[0].headers.authorization).toBe("Bearer a-token");
      const { error } = await node.run("books.post", { amount: 500 });
      expect(error.message).toBe("vetoed by books.limit: the amount is past 100");

      await node.put("/profiles/prices", {
        receive: { channel: "books.journal", file: "journal.txt", interval: "100ms" },
        parse: { format: "ndjson" },
        format: { format: "books.prices", separator: ":" },
        deliver: [{ channel: "books.journal", url: `${partner.url}/prices`, token: "another-token" }],
        extensions: ["books.limit"],
      });
      await eventually(async () =>
        expect((await node.get("/jobs?profile=prices&state=succeeded")).items).toHaveLength(2),
      );
      expect(
        partner.requests
          .slice(1)
          .map(({ body }) => body)
          .join(""),
      ).toBe("Käse:4.50\n");
      expect((await node.stop()).code).toBe(0);
    });

    test("the manual's application is typed by the plugin, embeds a node, and ends by itself", async () => {
      await sh(home, "npm", "install", `@hono/node-server@${core.dependencies["@hono/node-server"]}`);
      const app = filesIn("embedding.md")["app.ts"];
      writeFiles(home, {
        "app.ts": `${app}
          // @ts-expect-error
          () => node.client.run("books.post", { amount: "five" });
          // @ts-expect-error
          () => node.client.run("books.psot", { amount: 5 });`,
      });
      const types = ["--types", "node", "--typeRoots", join(books, "node_modules/@types")];
      const tsc = join(books, "node_modules/typescript/bin/tsc");
      await sh(home, process.execPath, tsc, "--strict", "--skipLibCheck", "--module", "nodenext", ...types, "app.ts");

      const partner = await startPartner(() => ({ body: "n-8" }));
      const { child, printed, ended } = spawnMillrace([], { bin: "app.js", cwd: home, env: { PORT: "0" } });
      onTestFinished(() => void child.kill("SIGKILL"));
      await Promise.race([once(child.stdout, "data"), ended]);
      const url = `http://127.0.0.1:${await eventually(() => /listening on (\d+)/.exec(printed.stdout)[1])}`;
      const token = readFileSync(join(home, "data/admin-token"), "utf8").trim();
      await connect(`${url}/millrace`, token).put("/plugins/books", { config: { ledger: partner.url, token: "t-8" } });
      expect(await (await fetch(`${url}/pay/5`, { method: "POST" })).text()).toBe("N-8");
      child.kill("SIGTERM");
      expect(await ended).toMatchObject({ code: 0, stderr: "" });
    });
  });
}
