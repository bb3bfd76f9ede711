/** The project that a fixture is made with. Each fixture keeps a copy, which later releases must still load. */
export const files = {
  "plugins/kept.ts": `
    import { existsSync } from "node:fs";
    import { defineActivity, definePlugin, defineSetup, PermanentError, secret, z } from "@millrace/sdk";

    const setup = defineSetup({ config: z.object({ key: secret() }) });
    const backwards = (text) => [...text].reverse().join("");

    export default definePlugin({
      name: "kept",
      setup,
      activities: {
        reveal: defineActivity({
          input: z.object({ password: secret() }),
          run: async ({ password }, job) => [password, await job.secret("named"), setup.config.key].map(backwards),
        }),
        count: defineActivity({
          async run(_input, job) {
            const runs = ((await job.state.get("runs")) ?? 0) + 1;
            await job.state.set("runs", runs);
            const first = await job.step("first", () => runs);
            job.log.info("counted", { runs });
            if (!existsSync(job.path("mended"))) throw new PermanentError("not mended");
            return { first, runs };
          },
        }),
        mail: defineActivity({
          run({ key }, job) {
            const attachments = [{ filename: "a.txt", content: "attached" }];
            job.mail({ to: "someone@example.com", subject: key, text: "kept", attachments, key });
          },
        }),
      },
    });`,

  "definitions/all.yaml": `
kind: plugin
name: kept
spec: {config: {key: of the configuration}}
---
kind: context
name: shop
spec: {plugins: [kept], secrets: [named]}
---
kind: provider
name: corp
spec: {issuer: "https://id.example.com", clientId: millrace, clientSecret: {secret: named}}
---
kind: queue
name: held
---
kind: queue
name: notes
spec: {rate: {limit: 1000, per: 1h}}
---
kind: calendar
name: days-off
spec: {dates: ["2099-01-01"]}
---
kind: rule
name: yearly
spec:
  validFrom: "2099-01-01"
  calendars: [days-off]
  schedule: {type: monthly, months: [jan], businessDays: [1], from: "08:00"}
  task: {activity: core.echo, queue: held, input: of the rule}
---
kind: rule
name: statements
spec:
  schedule: {type: continuous, every: 200ms}
  files: {paths: [{directory: inbox, pattern: '(?<day>\\d+)_.\\.txt', count: 2}], group: true, settle: 100ms}
  task: {activity: core.echo}
---
kind: flow
name: closing
spec:
  parameters: {parts: {type: array}}
  steps:
    load: {activity: core.echo, forEach: =parameters.parts, input: "=item * 2"}
    report: {flow: report, after: [load], input: {sum: "=$sum(steps.load.output)"}}
---
kind: flow
name: report
spec:
  parameters: {sum: {type: number}}
  steps:
    print: {activity: core.echo, queue: held, input: =parameters.sum}
---
kind: profile
name: orders
spec:
  receive: {channel: http}
  parse: {format: csv}
  map: {fields: {id: OrderNo, quantity: =$number(Qty)}}
  onRecordError: reject
  backup: {index: true}
---
kind: profile
name: bulk
spec: {receive: {channel: http}, queue: held, backup: {index: true}}
---
kind: profile
name: rows
spec:
  receive: {channel: sql, file: source.db, table: source, cursor: id, interval: 1h}
---
kind: service
name: hourly
spec: {activity: core.echo, every: 1h}`,
};

/** Adds a row for the profile `rows`, and has it look. */
export async function addRow(node, id) {
  for (const statement of ["create table if not exists source (id integer)", `insert into source values (${id})`])
    await node.run("sql.query", { file: "source.db", statement });
  await node.post("/services/Import.rows/run");
}
