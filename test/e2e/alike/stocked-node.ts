import { eventually } from "../../support/client.ts";
import { feed } from "../../support/hooks.ts";
import { shareNode } from "../../support/node.ts";
import { PASSWORD } from "../../support/visitor.ts";
import { postPlugin } from "../alerts/post-plugin.ts";
import { files } from "../api/trial.ts";

/**
 * A node with at least two records of every kind. Whatever has a name exists as "sample" and as "spare".
 * `samples` has a name or an id for each collection.
 */
export async function stockedNode(afterAll) {
  const node = await shareNode(afterAll, {
    files: { ...files, ...postPlugin },
    args: ["--node-name", "sample"],
    env: { MILLRACE_SECRET_KEY: "k".repeat(32) },
  });
  // Mail and deferred changes must stay as they are.
  for (const sid of ["mailSender", "deferred"]) await node.post(`/services/${sid}/disable`);
  const bodies = {
    secrets: { value: "not for the eyes" },
    queues: {},
    contexts: {},
    calendars: { dates: ["2027-12-24"] },
    rules: {
      group: "sample",
      schedule: { type: "daily", from: "08:00" },
      validFrom: "2999-01-01",
      files: { paths: [{ directory: "plugins" }], settle: "0s" },
      task: { activity: "core.echo" },
    },
    flows: { steps: { one: { activity: "trial.fail", input: {} }, two: { activity: "core.echo" } } },
    profiles: { receive: { channel: "http" }, parse: { format: "ndjson" }, onRecordError: "reject" },
    services: { activity: "core.echo", every: "1d", servers: ["elsewhere"] },
    // It leads to this node, which is no provider.
    providers: { issuer: node.url, clientId: "a", clientSecret: { secret: "sample" } },
  };
  for (const name of ["sample", "spare"]) {
    for (const [collection, body] of Object.entries(bodies)) await node.put(`/${collection}/${name}`, body);
    await node.post("/users", { name, role: "viewer", password: name === "sample" ? PASSWORD : undefined });
    await node.post("/tokens", { name, role: "viewer" });
    await node.post("/deferred", { action: "remove", filter: { state: "cancelled" } });
    await node.post("/flows/sample/runs?wait=50s");
    await node.run("post.send", { mails: [{ to: "ann@example.com", subject: name }] });
  }
  await node.put("/queues/sample", { timeout: "1m" });
  await node.post("/rules/sample/run");
  await feed(node, "sample", "1");
  const converted = await feed(node, "sample", "1\n{\n[");

  const samples = { jobs: converted.id, backups: converted.id, plugins: "trial", activities: "core.echo" };
  for (const collection of [...Object.keys(bodies), "users", "nodes"]) samples[collection] = "sample";
  for (const collection of ["tokens", "deferred", "runs", "mail", "alerts"])
    samples[collection] = await eventually(async () => (await node.get(`/${collection}`)).items[0].id);
  return { node, samples: { ...samples, formats: "json", channels: "folder" } };
}
