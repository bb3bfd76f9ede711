/** A project with a job for each thing that the pages show. */
export const files = {
  "plugins/shop.ts": `
    import { defineActivity, definePlugin, PermanentError } from "@millrace/sdk";
    import { once } from "node:events";
    import { setTimeout } from "node:timers/promises";

    export default definePlugin({
      name: "shop",
      activities: {
        invoice: defineActivity({
          run(order, job) {
            job.log.info("invoicing", { id: order.id });
            if (order.currency !== "EUR") throw new PermanentError("no rate for " + order.currency);
            return { invoiced: order.id };
          },
        }),
        complain: defineActivity({
          run({ text }, job) {
            job.log.warn(text, { text });
            throw new PermanentError(text);
          },
        }),
        open: defineActivity({ run: (_, job) => job.state.set("open", true) }),
        pack: defineActivity({
          async run(_, job) {
            job.progress({ done: 1, total: 4 });
            job.log.info("waiting for the gate");
            while (!(await job.state.get("open"))) await setTimeout(20);
            job.progress({ done: 3, total: 4 });
            job.log.info("through the gate");
            await once(job.signal, "abort");
            job.signal.throwIfAborted();
          },
        }),
      },
    });`,
  "definitions/queues.yaml": "kind: queue\nname: invoices\nspec: {activity: shop.invoice}\n",
};
