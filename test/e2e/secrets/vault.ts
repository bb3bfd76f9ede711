import { createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { database, query } from "../../support/database.ts";

export const KEY = "the first key of thirty-two characters";
export const OTHER_KEY = "another key of thirty-two characters";
/** An embedded node makes its own key. */
export const env = database === "postgres" ? { MILLRACE_SECRET_KEY: KEY } : {};

/** How a job shows that it had a value without showing the value. */
export const hashOf = (value) => createHash("sha256").update(value).digest("hex");
export const newValue = () => randomBytes(12).toString("base64url");

export const files = {
  "definitions/queues.yaml": "{kind: queue, name: standard, spec: {retry: {attempts: 1}}}",
  "plugins/vault.ts": `
    import { createHash } from "node:crypto";
    import { defineActivity, definePlugin, secret, z } from "@millrace/sdk";

    const hash = (value) => createHash("sha256").update(value).digest("hex");
    export default definePlugin({
      name: "vault",
      activities: {
        read: defineActivity({ run: async ({ name }, { secret }) => hash(await secret(name)) }),
        signIn: defineActivity({
          input: z.object({ password: secret().min(4), note: z.string().optional(), fail: z.boolean().optional() }),
          run({ password, note, fail }, job) {
            job.log.info(password);
            if (fail) throw new Error(password);
            return { hash: hash(password), password, note };
          },
        }),
        signInLater: defineActivity({
          async run({ reversed }, job) {
            await job.step("child", () => job.enqueue("vault.signIn", { password: [...reversed].reverse().join("") }));
            if (job.attempt === 1) throw new Error("not yet");
          },
        }),
        keep: defineActivity({ run: async ({ name }, job) => job.state.set("kept", await job.secret(name)) }),
        recall: defineActivity({ run: async (_input, job) => hash((await job.state.get("kept")) ?? "") }),
        variables: defineActivity({ run: () => Object.keys(process.env).filter((name) => name.includes("SECRET_KEY")) }),
      },
    });`,
};

async function rawDatabase({ folder, databaseUrl }) {
  if (!databaseUrl) {
    const stored = readdirSync(join(folder, "data")).filter((name) => /^millrace\.db(-wal)?$/.test(name));
    return stored.map((name) => readFileSync(join(folder, "data", name), "latin1")).join();
  }
  const tables = await query(databaseUrl, "select tablename from pg_tables where schemaname = 'millrace'");
  const all = tables.map(({ tablename }) => `select t::text as row from millrace.${tablename} t`).join(" union all ");
  return JSON.stringify(await query(databaseUrl, all));
}

/** Searches the database, a dump, the node's output and the API's answers. */
export async function expectNowhere(node, ...texts) {
  const paths = ["/jobs?limit=1000", "/secrets", "/audit?limit=1000", "/definitions", "/queues", "/nodes", "/plugins"];
  for (const { id } of (await node.get("/jobs?limit=1000")).items)
    paths.push(...["", "/attempts", "/logs?limit=1000", "/why"].map((part) => `/jobs/${id}${part}`));
  const dump = await fetch(`${node.url}/api/v1/dump`, { headers: { authorization: `Bearer ${node.token}` } });
  const places = {
    dump: await dump.text(),
    api: JSON.stringify(await Promise.all(paths.map(node.get))),
    database: await rawDatabase(node),
    output: node.printed.stdout + node.printed.stderr,
  };
  for (const [place, all] of Object.entries(places)) {
    expect(all, `the search of the ${place} sees what is there`).toContain("standard");
    for (const text of texts) {
      const at = all.indexOf(text);
      expect(at < 0 ? "" : all.slice(Math.max(0, at - 200), at + 100), `in the ${place}`).toBe("");
    }
  }
}
