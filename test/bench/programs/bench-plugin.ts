import { defineActivity, definePlugin, z } from "@millrace/sdk";

const input = z.object({ id: z.string(), text: z.string() });

export default definePlugin({
  name: "bench",
  activities: {
    noop: defineActivity({ input, run() {} }),
    clock: defineActivity({ input, run: () => Number(process.hrtime.bigint()) / 1e6 }),
  },
});
