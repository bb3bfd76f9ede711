import { randomUUID } from "node:crypto";
import { connect } from "../../support/client.ts";

const plugin = (name) => `
  import { definePlugin, PermanentError } from "@millrace/sdk";
  export default definePlugin({
    name: "${name}",
    description: "Says where it runs",
    activities: {
      where: { run: (_input, job) => job.context },
      shell: { privileged: true, run: (_input, job) => job.context },
      spawn: { run: ({ activity, input, ...options }, job) => job.enqueue(activity, input, options) },
      fail: { run() { throw new PermanentError("no good"); } },
    },
  });`;

/** Plugins that are all alike. */
export const files = Object.fromEntries(["shop", "mail", "vault"].map((name) => [`plugins/${name}.ts`, plugin(name)]));

/** Defines a context that no other test uses, and gives its name. */
export async function newContext(node, spec = {}) {
  const name = `c-${randomUUID().slice(0, 8)}`;
  await node.put(`/contexts/${name}`, spec);
  return name;
}

export async function operator(node, contexts = []) {
  const { token } = await node.post("/tokens", { name: `t-${randomUUID().slice(0, 8)}`, role: "operator", contexts });
  return connect(node.url, token);
}

/** The one child of a job that has succeeded, once it has ended too. */
export async function childOf(node, parent) {
  const child = (await node.get("/jobs?limit=20")).items.find(({ parentId }) => parentId === parent.id);
  if (!child) throw new Error(`no child: ${JSON.stringify(parent)}`);
  return node.get(`/jobs/${child.id}?wait=50s`);
}
