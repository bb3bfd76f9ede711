import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connect, eventually } from "../support/client.ts";
import { sh, userEnv } from "./clone.ts";

/** In a process group of its own, as a terminal would run it. */
async function npmStart(clone) {
  const npm = spawn("npm", ["start", "--", "--port", "0"], { cwd: clone, env: userEnv, detached: true });
  const ended = once(npm, "close");
  let open = true;
  npm.once("close", () => {
    open = false;
  });
  onTestFinished(async () => {
    if (open) process.kill(-npm.pid, "SIGKILL");
    await ended;
  });

  let printed = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [npm.stdout, npm.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        printed += text;
        const ready = /ready at (\S+)\n/.exec(printed);
        if (ready) resolve(ready[1]);
      });
    }
    ended.then(() => reject(new Error(`npm start ended:\n${printed}`)));
  });
  const token = readFileSync(join(clone, "examples/shop/data/admin-token"), "utf8").trim();
  return { pid: npm.pid, printed, ended, ...connect(url, token) };
}

/** The first of these installs and builds the clone. */
export function startsFromClone(clone) {
  test("npm start takes a fresh clone to a node that serves the example, and leaves git's files alone", async () => {
    const node = await npmStart(clone);
    const order = JSON.parse(readFileSync(join(clone, "examples/shop/order.json"), "utf8"));
    expect(await node.run("shop.invoice", order)).toMatchObject({ state: "succeeded", queue: "invoices" });
    await eventually(async () => expect((await node.get("/backups?state=succeeded")).items).not.toEqual([]));
    expect(await sh(clone, "git", "status", "--porcelain")).toBe("");
  });

  test.each([
    ["SIGTERM to npm", (pid) => process.kill(pid, "SIGTERM")],
    ["Ctrl-C, which signals the whole process group,", (pid) => process.kill(-pid, "SIGINT")],
  ])("%s lets a running job finish, and the next start installs and builds nothing", async (_, interrupt) => {
    const first = await npmStart(clone);
    const id = await first.enqueue("core.sleep", { ms: 1500 });
    await first.reach(id, "running");
    interrupt(first.pid);
    expect(await first.ended).toEqual([0, null]);

    const second = await npmStart(clone);
    expect((await second.get(`/jobs/${id}/attempts`)).items).toMatchObject([{ outcome: "succeeded" }]);
    expect(second.printed).not.toContain("Installing");
    expect(second.printed).toContain("FULL TURBO");
  });
}
