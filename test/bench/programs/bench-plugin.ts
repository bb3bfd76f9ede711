import { defineActivity, definePlugin, z } from "@millrace/sdk";

const input = z.object({ id: z.string(), text: z.string() });

export default definePlugin({
  name: "bench",
  activities: {
    noop: defineActivity({ input, run() {} }),
    lateness: defineActivity({ run: (_input, job) => Date.now() - Date.parse(job.occurrence?.dueAt ?? "") }),
    clock: defineActivity({ input, run: () => Number(process.hrtime.bigint()) / 1e6 }),
  },
});
